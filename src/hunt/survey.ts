// What two machines must agree on before they can share a hunt.
import { hostPathOf } from '../host/root-map.ts';
import { judges } from '../record/judges.ts';
import { takeFingerprint } from '../run/folder/fingerprint.ts';
import type { Fingerprint } from '../run/folder/format.ts';
import { resultOf } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { withSeeds } from '../run/schedule.ts';
import type { HuntPlan } from './plan.ts';

export interface Survey extends Fingerprint {
  /** Of a run without chaos. Absent if that run cannot be repeated exactly. */
  digest?: string;
}

export function survey({ scenario, setup }: HuntPlan): Promise<Survey> {
  const schedule = withSeeds({ ...scenario, seed: 1n, bootSeed: 1n, chaos: undefined });
  const run = Run.start(schedule, { ...setup, notice() {} }, judges(schedule));
  return run.complete(() => {
    const { digest, exactlyReplayable } = resultOf(run);
    const modules = [scenario.checks?.module, scenario.checks?.linearizable?.model].flatMap((path) =>
      path?.startsWith('/') ? hostPathOf(path, setup.rootMap) : [],
    );
    const fingerprint = takeFingerprint([...run.storage.loadedFiles(), ...modules], setup.rootMap);
    return { ...fingerprint, digest: exactlyReplayable ? digest : undefined };
  });
}
