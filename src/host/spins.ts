// Tells a thread that only waits in a loop from one that works.
//
// One thread runs at a time, so a loop whose every lap leaves all registers the same can never end by itself. Nor does
// it matter how many laps it has done. Stopped at a chosen instruction, it is in the same state on every host.
import { STEP_LIMIT } from '../wire/layout.ts';

/** A counter in memory may show only in the parity flag, which can stay the same for 18 laps. */
const LAPS = 20;
export const FIRST_LOOK_STEPS = 2 * (STEP_LIMIT / LAPS);

export interface Step {
  address: bigint;
  generalHash: bigint;
  /** It covers bytes that the kernel leaves unwritten, so it is comparable only within one run. */
  vectorHash: bigint;
}

/** Take so many more steps, and then park or report again. With neither, the thread just goes on. */
export interface SpinOrder {
  steps: number;
  park: boolean;
}

const GO_ON: SpinOrder = { steps: 0, park: false };

function repeats(steps: Step[], lapSteps: number, field: keyof Step): boolean {
  return steps.every((step, at) => at < lapSteps || step[field] === steps[at - lapSteps]![field]);
}

function lapLength(steps: Step[]): number | undefined {
  for (let length = 1; length <= Math.min(steps.length, FIRST_LOOK_STEPS) / 2; length++) {
    if (repeats(steps, length, 'address')) return length;
  }
  return undefined;
}

export function orderAfter(steps: Step[]): SpinOrder {
  const length = lapLength(steps);
  if (!length || !repeats(steps, length, 'generalHash') || !repeats(steps, length, 'vectorHash')) return GO_ON;
  if (steps.length < LAPS * length) return { steps: LAPS * length, park: false };
  const nextLap = steps.slice(-length).map(({ generalHash }) => generalHash);
  const least = nextLap.reduce((a, b) => (a < b ? a : b));
  const at = nextLap.indexOf(least);
  return at === nextLap.lastIndexOf(least) ? { steps: at + 1, park: true } : GO_ON;
}
