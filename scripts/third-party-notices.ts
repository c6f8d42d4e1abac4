// The package holds other people's code inside its bundles, and their licences ask that these texts go with it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';

/** These are in the addon and the validators. */
const BUILT_APART = ['node-addon-api', 'ajv'].map((name) => `node_modules/${name}`);

function noticeOf(folder: string): string {
  const read = (name: string) => readFileSync(`${folder}/${name}`, 'utf8');
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  // Some packages keep their licence in their README.
  const [file] = [/^licen[cs]e/i, /^readme/i].flatMap((pattern) =>
    readdirSync(folder).filter((each) => pattern.test(each)),
  );
  const text = read(file!);
  const notice = /^readme/i.test(file!) ? text.slice(text.lastIndexOf('Copyright')) : text;
  return `${name} ${version} (${license})\n\n${notice}`;
}

export function writeThirdPartyNotices(bundles: Metafile[]): void {
  const bundled = bundles
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const folders = [...new Set([...bundled, ...BUILT_APART])].sort();
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', folders.map(noticeOf).join(`\n${'-'.repeat(80)}\n`));
}
