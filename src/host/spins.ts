// Tells a thread that only waits in a loop from one that works.
//
// One thread runs at a time, so a loop whose every lap leaves registers and memory the same can never end by itself. Nor does
// it matter how many laps it has done. Stopped at a chosen instruction, it is in the same state on every host.
import { earlier, MILLISECOND } from '../timeline/time.ts';
import { STEP_LIMIT } from '../wire/layout.ts';

/** A value that is handed along through memory may take some laps to show. */
const LAPS = 20;
const FIRST_LOOK_NS = 20n * MILLISECOND;
const FIRST_LOOK_STEPS = 2 * (STEP_LIMIT / LAPS);

export interface Step {
  address: bigint;
  generalHash: bigint;
  /** Of the vector registers and the next memory operand. It covers stray bytes too, so only one run can compare it. */
  otherHash: bigint;
}

/** From a guest that makes no call. */
export interface QuietReport {
  /** In CPU time. */
  quietNs: bigint;
  /** Of its next instruction. */
  address: bigint;
  /** Those that it was last ordered to take. */
  steps: Step[];
}

/** Take so many more steps, and then park or report again. With neither, the thread just goes on. */
export interface SpinOrder {
  steps: number;
  park: boolean;
}

function repeats(steps: Step[], lapSteps: number, field: keyof Step): boolean {
  return steps.every((step, at) => at < lapSteps || step[field] === steps[at - lapSteps]![field]);
}

function lapLength(steps: Step[]): number | undefined {
  for (let length = 1; length <= Math.min(steps.length, FIRST_LOOK_STEPS) / 2; length++) {
    if (repeats(steps, length, 'address')) return length;
  }
  return undefined;
}

function orderToPark(lastLap: Step[]): SpinOrder | undefined {
  const hashes = lastLap.map(({ generalHash }) => generalHash);
  // A function that a lap calls twice may have the same registers both times.
  const unique = hashes.filter((hash) => hashes.indexOf(hash) === hashes.lastIndexOf(hash));
  return unique.length > 0 ? { steps: hashes.indexOf(unique.reduce(earlier)) + 1, park: true } : undefined;
}

/** Watches one guest. What it remembers only makes it faster, and so shows in no run. */
export class SpinFinder {
  /** The instructions of the spins found so far. */
  private readonly known = new Set<bigint>();
  private looksSinceCall = 0;

  get hasFoundOne(): boolean {
    return this.known.size > 0;
  }

  noteCall(): void {
    this.looksSinceCall = 0;
  }

  /** Undefined if the thread seems to be at work. */
  orderFor({ quietNs, address, steps }: QuietReport): SpinOrder | undefined {
    if (steps.length > 0) return this.orderAfter(steps);
    // Steps are slow, so a long computation is looked at less and less often.
    const doublings = BigInt(this.looksSinceCall);
    const dueNs = this.known.has(address) ? (MILLISECOND << doublings) - MILLISECOND : FIRST_LOOK_NS << doublings;
    if (quietNs < dueNs) return undefined;
    this.looksSinceCall++;
    return { steps: FIRST_LOOK_STEPS, park: false };
  }

  private orderAfter(steps: Step[]): SpinOrder | undefined {
    const length = lapLength(steps);
    if (!length || !repeats(steps, length, 'generalHash') || !repeats(steps, length, 'otherHash')) return undefined;
    const lastLap = steps.slice(-length);
    const isKnown = lastLap.every(({ address }) => this.known.has(address));
    if (!isKnown && steps.length < LAPS * length) return { steps: LAPS * length, park: false };
    for (const { address } of lastLap) this.known.add(address);
    return orderToPark(lastLap);
  }
}
