import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const requireFromPackage = createRequire(import.meta.filename);

function packageAround(folder: string): string {
  return folder === '/' || existsSync(join(folder, 'package.json')) ? folder : packageAround(dirname(folder));
}

const packageRoot = packageAround(dirname(import.meta.filename));

export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}
