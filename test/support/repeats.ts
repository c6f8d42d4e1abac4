import type { Test } from 'tap';
import { succeeded } from './command.ts';
import { mapParallel } from './parallel.ts';
import { oneTo } from './size.ts';
import type { Run } from './weft.ts';

/** Asserts that runs succeeded with one digest, which covers all that guests printed, and returns the first. */
export function sameRuns(t: Test, runs: Run[], what = `${runs.length} runs`): Run {
  const [first] = runs.map(succeeded);
  t.strictSame(
    [...new Set(runs.map(({ result }) => result.digest))],
    [first!.result.digest],
    `${what} give one digest`,
  );
  return first!;
}

/**
 * Starts the same run several times, and asserts that it repeats exactly. `start` may pass on the flags that it is
 * given, which put the last run on the reference transport.
 */
export async function repeats(t: Test, count: number, start: (flags: string[]) => Promise<Run>): Promise<Run> {
  const transportOf = (run: number) => ['--transport', run === count ? 'socket' : 'mailbox'];
  return sameRuns(t, await mapParallel(oneTo(count), (run) => start(transportOf(run))));
}
