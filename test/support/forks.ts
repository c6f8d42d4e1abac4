import { CallLog } from '../../src/faults/call-log.ts';
import { observerOf } from '../../src/observer/observer.ts';
import { setupFor } from '../../src/record/surroundings.ts';
import { resultOf, type RunResult } from '../../src/run/result.ts';
import { Run } from '../../src/run/run.ts';
import { reseedTimeNs } from '../../src/run/schedule.ts';
import { Snapshot } from '../../src/run/snapshot.ts';
import type { Schedule } from '../../src/spec/scenario.ts';
import { drawOne, fate } from '../../src/timeline/fate.ts';
import { earlier } from '../../src/timeline/time.ts';

export interface ForkComparison {
  cold: RunResult;
  forks: { atNs: bigint; isMidFault: boolean; isEqual: boolean }[];
}

/** A third fall anywhere, a third after the boot, and a third just after a fault. */
function drawMoments(schedule: Schedule, { firings }: RunResult, lastNs: bigint, count: number): bigint[] {
  const draw = fate(schedule.seed, 'moments');
  const fired = firings.filter(({ fired, atNs }) => fired && atNs < lastNs);
  const moments = Array.from({ length: count }, (_, at) => {
    const bootNs = reseedTimeNs(schedule) ?? 0n;
    const { atNs, healedNs = lastNs } = drawOne(draw, fired) ?? { atNs: 0n, healedNs: lastNs };
    const spans = [
      [0n, 2n * bootNs || lastNs],
      [bootNs, lastNs],
      [atNs, earlier(healedNs, lastNs)],
    ];
    const [fromNs = 0n, toNs = 0n] = spans[at % 3] ?? [];
    return 1n + fromNs + BigInt(Math.floor(draw() * Number(toNs - fromNs)));
  });
  return moments.filter((atNs) => atNs < lastNs).sort((a, b) => Number(a - b));
}

/** Runs a schedule cold, and then from snapshots at random moments, each of which is a fork of the one before. */
export async function compareForks(schedule: Schedule, count: number): Promise<ForkComparison> {
  const setup = setupFor(schedule, { notice() {} }, []);
  const coldRun = Run.start(schedule, setup, observerOf(schedule));
  const cold = await coldRun.complete(resultOf);
  const forks = [];
  let snapshot: Snapshot | undefined;
  for (const atNs of drawMoments(schedule, cold, coldRun.state.world.digest.lastNs, count)) {
    const extensions = [...observerOf(schedule), { limitNs: () => atNs }];
    const run = snapshot?.fork(schedule, extensions, true) ?? Run.start(schedule, setup, extensions, new CallLog());
    snapshot?.dispose();
    await run.advance();
    snapshot = new Snapshot(run, atNs);
    const { digest, verdict } = await snapshot.fork(schedule, observerOf(schedule)).complete(resultOf);
    const isMidFault = cold.firings.some(
      (firing) => firing.fired && firing.atNs < atNs && atNs <= (firing.healedNs ?? atNs),
    );
    forks.push({ atNs, isMidFault, isEqual: digest === cold.digest && verdict === cold.verdict });
  }
  snapshot?.dispose();
  return { cold, forks };
}
