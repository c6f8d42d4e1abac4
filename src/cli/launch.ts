// Starts the bundle from V8's code cache, which saves a third of a short run. V8 ignores a cache of another version.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import type * as Main from './main.ts';

const filename = join(dirname(import.meta.filename), 'weft.cjs');
const cachePath = `${filename}.cache`;
const script = new Script(`(function (module, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`, {
  // The cache keeps this name, and is shipped.
  filename: 'weft/dist/weft.cjs',
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});
const bundle = { exports: {} as typeof Main };
(script.runInThisContext() as (...args: unknown[]) => void)(
  bundle,
  createRequire(import.meta.filename),
  filename,
  dirname(filename),
);

export const { main } = bundle.exports;

/** The cache holds the functions that have run so far. */
export function saveCodeCache(): void {
  writeFileSync(cachePath, script.createCachedData());
}
