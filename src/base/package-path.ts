import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const requireFromPackage = createRequire(import.meta.filename);

const packageRoot = dirname(requireFromPackage.resolve('weft/package.json'));

export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}
