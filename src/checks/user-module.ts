import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { UsageError } from '../base/errors.ts';
import type * as Importer from '../base/import-module.ts';
import { packagePath, requireFromPackage } from '../base/package-path.ts';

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
