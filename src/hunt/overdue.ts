// A guest that is stuck in a busy loop passes virtual time slowly, so its seed can hold up a job for hours.
import { indented } from '../base/words.ts';
import { describeNodes } from '../run/ending.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { roughDuration } from '../spec/duration.ts';

const LEAST_PATIENCE_MS = 5000;
const TIMES_THE_SLOWEST = 10;

function describe({ state, schedule }: Run, elapsedMs: number): string {
  const reached = `${roughDuration(state.world.timeline.nowNs)} of its ${roughDuration(schedule.untilNs!)}`;
  return [
    `seed ${schedule.seed} has taken ${Math.round(elapsedMs / 1000)}s to reach ${reached} of virtual time, and may be ` +
      'stuck in a busy loop; with a shorter --until, a workload that is stuck fails sooner',
    ...indented(describeNodes(state)),
  ].join('\n');
}

/** Describes the run, once, if it takes far longer than the slowest so far. It goes on all the same. */
export function watchOverdue(slowestMs: number, tell: (description: string) => void): Extension {
  const startMs = performance.now();
  let patienceMs = Math.max(LEAST_PATIENCE_MS, TIMES_THE_SLOWEST * slowestMs);
  let run: Run;
  return {
    attach: (attached) => (run = attached),
    breathe() {
      const elapsedMs = performance.now() - startMs;
      if (elapsedMs < patienceMs) return;
      patienceMs = Infinity;
      tell(describe(run, elapsedMs));
    },
  };
}
