import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import type { Test } from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { runCommand, succeeded } from './command.ts';
import { temporaryFolder } from './folders.ts';
import { type RunOptions, weftExec } from './weft.ts';

const COMPILER_FLAGS = ['-std=gnu11', '-D_GNU_SOURCE', '-Wall', '-Wextra', '-Werror', '-pthread'];

/** Compiles a C file, named from the project's root, and returns the program's path. */
export function compileGuest(source: string, flags: string[] = []): string {
  const program = join(temporaryFolder(), basename(source, '.c'));
  execFileSync(process.env.CC ?? 'cc', [...COMPILER_FLAGS, packagePath(source), '-o', program, ...flags]);
  return program;
}

/** Asserts that a command prints the same on Linux and under Weft. Each run starts in an empty folder. */
export async function sameAsLinux(t: Test, command: string[], options: RunOptions = {}): Promise<void> {
  const [native, simulated] = await Promise.all([
    runCommand(command, { cwd: temporaryFolder(), ...options }).then(succeeded),
    weftExec(command, { cwd: temporaryFolder(), ...options }),
  ]);
  t.not(native.stdout, '', 'prints something on Linux');
  t.strictSame(simulated.stdout.split('\n'), native.stdout.split('\n'), 'prints the same under Weft');
  t.equal(simulated.status, 0, 'exits with 0 under Weft', { stderr: simulated.stderr });
}
