import type { Test } from 'tap';
import { succeeded } from './command.ts';
import { mapParallel } from './parallel.ts';
import { seeds } from './size.ts';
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

/** Starts the same run several times, and asserts that it repeats exactly. */
export async function repeats(t: Test, count: number, start: () => Promise<Run>): Promise<Run> {
  return sameRuns(t, await mapParallel(seeds(count), start));
}
