import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { UsageError } from '../base/errors.ts';
import type * as Importer from '../base/import-module.ts';
import { packagePath, requireFromPackage } from '../base/package-path.ts';

const PATIENCE_MS = 30_000;
const exit = process.exit.bind(process);

/** A user's code runs in Weft's own process, where it must not end Weft, hold it up unseen or print into its answer. */
export async function runUserCode<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  globalThis.console = new Console(process.stderr);
  let refuse!: (why: string) => void;
  const refusal = new Promise<never>((_, reject) => (refuse = (why) => reject(new UsageError(`${path}: ${why}`))));
  process.exit = (() => refuse('it called process.exit(); return a value or throw instead')) as typeof exit;
  const onIdle = () => refuse('it waits for a promise that nothing can settle');
  const timer = setTimeout(() => refuse(`it has not finished after ${PATIENCE_MS / 1000}s`), PATIENCE_MS).unref();
  process.once('beforeExit', onIdle);
  try {
    return await Promise.race([refusal, work()]);
  } finally {
    clearTimeout(timer);
    process.off('beforeExit', onIdle);
    process.exit = exit;
  }
}

/** A user's ES or CommonJS module, which must export the named functions. */
export async function importUserModule<Exports>(path: string, functions: (keyof Exports & string)[]): Promise<Exports> {
  if (!existsSync(path)) throw new UsageError(`${path}: no such file`);
  const { importModule } = requireFromPackage(packagePath('dist/import-module.cjs')) as typeof Importer;
  let namespace: Record<string, unknown>;
  try {
    namespace = (await importModule(pathToFileURL(path).href)) as Record<string, unknown>;
  } catch (error) {
    throw new UsageError(`${path}: it does not load: ${String(error)}`);
  }
  const exports = { ...(namespace.default as object), ...namespace } as Record<string, unknown>;
  const missing = functions.find((name) => typeof exports[name] !== 'function');
  if (missing) throw new UsageError(`${path}: it must export a function named "${missing}"`);
  return exports as Exports;
}
