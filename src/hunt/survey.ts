// What two machines must agree on before they can share a hunt.
import { machineFingerprint, sightingsIn } from '../folder/fingerprint.ts';
import type { Fingerprint } from '../folder/format.ts';
import { observerOf } from '../observer/observer.ts';
import { resultOf } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { withSeeds } from '../run/schedule.ts';
import type { HuntPlan } from './plan.ts';

export interface Survey extends Fingerprint {
  /** Of a run without chaos. Absent if that run cannot be repeated exactly. */
  digest?: string;
}

export function survey({ scenario, setup, midnightMs }: HuntPlan): Promise<Survey> {
  const schedule = withSeeds({ ...scenario, seed: 1n, bootSeed: 1n, chaos: undefined }, midnightMs);
  const run = Run.start(schedule, { ...setup, notice() {} }, observerOf(schedule));
  return run.complete(() => {
    const { digest, exactlyReplayable } = resultOf(run);
    return { ...machineFingerprint(), files: sightingsIn(run).files, digest: exactlyReplayable ? digest : undefined };
  });
}
