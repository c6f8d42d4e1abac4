// Each of these saves over 5 ms of every start. The build fails if an upgrade leaves one with nothing to replace.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

const PATCHES = [
  // It lays out the help before every command, in case the command asks for it. None does.
  { find: /yargs\.getInternalMethods\(\)\.getUsageInstance\(\)\.cacheHelpMessage\(\)/, put: '0' },
  // It loads Unicode's tables to measure the help, which is ASCII.
  { find: /import stringWidth from 'string-width';?/, put: 'const stringWidth = (text) => text.length;' },
];

export const patchYargs: Plugin = {
  name: 'patch-yargs',
  setup(bundler) {
    const unapplied = new Set(PATCHES);
    bundler.onLoad({ filter: /\/node_modules\/(yargs|cliui|wrap-ansi)\/.*js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      for (const patch of PATCHES) {
        if (contents.search(patch.find) >= 0) unapplied.delete(patch);
        contents = contents.replace(patch.find, patch.put);
      }
      return { contents };
    });
    bundler.onEnd(() => ({ errors: [...unapplied].map(({ find }) => ({ text: `yargs no longer holds ${find}` })) }));
  },
};
