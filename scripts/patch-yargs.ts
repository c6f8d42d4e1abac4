// Each of these saves over 5 ms of every start. The build fails if an upgrade leaves one with nothing to replace.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

const PATCHES = [
  // It lays out the help before every command, in case the command asks for it. None does.
  { find: /\w+\.getInternalMethods\(\)\.getUsageInstance\(\)\.cacheHelpMessage\(\)/, put: '0' },
  // It opens stdout as a stream, for a width that it is given anyway.
  { find: /process\.stdout\.columns/g, put: 'undefined' },
  // It loads `assert`, only to assert things about its own state.
  { find: /require\("assert"\)/, put: '{ strictEqual() {}, notStrictEqual() {} }' },
];

export const patchYargs: Plugin = {
  name: 'patch-yargs',
  setup(bundler) {
    const unapplied = new Set(PATCHES);
    bundler.onLoad({ filter: /\/node_modules\/yargs\/build\/index\.cjs$/ }, ({ path }) => {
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
