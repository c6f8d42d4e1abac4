import type { Test } from 'tap';
import { runCommand, succeeded } from './command.ts';
import { temporaryFolder } from './folders.ts';
import { type RunOptions, weftExec } from './weft.ts';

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
