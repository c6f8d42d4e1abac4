import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { packagePath } from '../../src/base/package-path.ts';
import { temporaryFolder } from './folders.ts';

const COMPILER_FLAGS = ['-std=gnu11', '-D_GNU_SOURCE', '-Wall', '-Wextra', '-Werror', '-pthread'];

/** Compiles a C file, named from the project's root, and returns the program's path. */
export function compileGuest(source: string, flags: string[] = []): string {
  const program = join(temporaryFolder(), basename(source, '.c'));
  execFileSync(process.env.CC ?? 'cc', [...COMPILER_FLAGS, packagePath(source), '-o', program, ...flags]);
  return program;
}
