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
}

const LONGEST_REST_NS = 1e9;
/** A stall changes what its thread does next, so a long one that is far from the last could land on other code. */
const LONG = { leastNs: 50e6, mostCallsAfter: 64 };
const MOST_STALLS = 48;
const LEAST_STRETCH_NS = 8e6;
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
    if (!last || isFar || next.calls <= last.calls || next.atNs - last.atNs > LONGEST_REST_NS) {
      latest.set(thread, stretches[stretches.push([]) - 1]!);
    }
    latest.get(thread)!.push(next);
  }
  return stretches.filter((stretch) => cpuNsOf(stretch) >= LEAST_STRETCH_NS);
}

/** To half a power of two, so that the host's noise seldom shows. */
const coarsely = (cpuNs: number) => BigInt(Math.round(2 ** (Math.round(2 * Math.log2(cpuNs / 1e6)) / 2))) * 1_000_000n;

function stallsOf(stretch: Computation[], times: number): Stall[] {
  const leastNs = Math.min(LONG.leastNs, cpuNsOf(stretch) / MOST_STALLS);
  const stalls: Stall[] = [];
  let lastCalls = stretch[0]!.calls - 1;
  let owedNs = 0;
  for (const { calls, cpuNs } of stretch) {
    if ((owedNs += cpuNs) < leastNs) continue;
    stalls.push({ calls: calls - lastCalls, takesNs: coarsely(owedNs) * BigInt(times) });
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
  let leftNs = draw() * cpuNsOf(stretches.flat());
  const chosen = stretches.find((stretch) => (leftNs -= cpuNsOf(stretch)) < 0);
  if (!chosen) return undefined;
  const { node, thread, atNs } = chosen[0]!;
  return { atNs, actions: [{ type: 'compute', node, thread, stalls: stallsOf(chosen, times) }] };
}
