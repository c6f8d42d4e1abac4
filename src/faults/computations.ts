// Turns what a rehearsal measured into stalls. They hold only in the run that was rehearsed, so the seed takes over
// where they begin.
import type { Stall } from '../kernel/scheduling/stalls.ts';
import type { Aim, Opening } from './aim.ts';
import { drivesIn } from './profile.ts';

/** What a thread computed before one of its calls. */
export interface Computation {
  node: number;
  thread: number;
  atNs: number;
  /** How many it had made. */
  calls: number;
  cpuNs: number;
  /** How many modules its node had opened. */
  loads: number;
}

const LONGEST_REST_NS = 1e9;
/** A stall changes what its thread does next, so a long one that is far from the last could land on other code. */
const LONG = { leastNs: 25e6, mostCallsAfter: 64 };
const MOST_STALLS = 48;
/** Starting Node takes less, so a program that hardly computes gets the same schedule on every host. */
const LEAST_STRETCH_NS = 50e6;
/** Of the draws: those that may reach into a workload's boot, and so start cold. */
const BOOT_SHARE = 0.3;

const cpuNsOf = (stretch: Computation[]) => stretch.reduce((sum, { cpuNs }) => sum + cpuNs, 0);

function stretchesIn(computations: Computation[]): Computation[][] {
  const stretches: Computation[][] = [];
  const latest = new Map<string, Computation[]>();
  for (const next of computations) {
    const thread = `${next.node}:${next.thread}`;
    const last = latest.get(thread)?.at(-1);
    const isFar = last && next.cpuNs >= LONG.leastNs && next.calls - last.calls > LONG.mostCallsAfter;
    if (
      !last ||
      isFar ||
      next.loads !== last.loads ||
      next.calls <= last.calls ||
      next.atNs - last.atNs > LONGEST_REST_NS
    ) {
      latest.set(thread, stretches[stretches.push([]) - 1]!);
    }
    latest.get(thread)!.push(next);
  }
  // Where a long gap ends is the same on every host, so those alone are used where they are most of it.
  return stretches.flatMap((stretch) => {
    const long = stretch.filter(({ cpuNs }) => cpuNs >= LONG.leastNs);
    return 2 * cpuNsOf(long) > cpuNsOf(stretch) ? [long] : cpuNsOf(stretch) >= LEAST_STRETCH_NS ? [stretch] : [];
  });
}

/** Up to a power of two, so that the host's noise seldom shows. */
const coarsely = (cpuNs: number) => 2 ** Math.ceil(Math.log2(cpuNs / 1e6)) * 1e6;

function stallsOf(stretch: Computation[], times: number): Stall[] {
  const leastNs = Math.min(LONG.leastNs, cpuNsOf(stretch) / MOST_STALLS);
  const stalls: Stall[] = [];
  let lastCalls = stretch[0]!.calls - 1;
  let owedNs = 0;
  for (const { calls, cpuNs } of stretch) {
    if ((owedNs += cpuNs) < leastNs) continue;
    stalls.push({ calls: calls - lastCalls, takesNs: BigInt(coarsely(owedNs) * times) });
    lastCalls = calls;
    owedNs = 0;
  }
  return stalls;
}

/** One stretch of computing. The longer it is, the likelier. */
export function drawComputation(
  { draw, profile, scenario, startNs, untilNs }: Aim,
  times: number,
): Opening | undefined {
  const inTime = profile.computations.filter(({ atNs }) => atNs < untilNs);
  const late = stretchesIn(inTime.filter(({ atNs }) => atNs >= startNs));
  const stretches =
    late.length === 0 || draw() < BOOT_SHARE ? [...late, ...stretchesIn(inTime.filter(drivesIn(scenario)))] : late;
  const weightOf = (stretch: Computation[]) => coarsely(cpuNsOf(stretch));
  let left = draw() * stretches.reduce((sum, stretch) => sum + weightOf(stretch), 0);
  const chosen = stretches.find((stretch) => (left -= weightOf(stretch)) < 0);
  if (!chosen) return undefined;
  const { node, thread, atNs } = chosen[0]!;
  return { atNs, actions: [{ type: 'compute', node, thread, stalls: stallsOf(chosen, times) }] };
}
