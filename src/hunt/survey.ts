// What two machines must agree on before they can share a hunt.
import { hashFile, machineFingerprint } from '../run/folder/fingerprint.ts';
import type { Fingerprint } from '../run/folder/layout.ts';
import { guestPathOf, hostPathOf } from '../run/folder/root.ts';
import { resultOf } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { withSeeds } from '../run/schedule.ts';
import type { HuntPlan } from './plan.ts';
import { judges } from './record.ts';

export interface Survey extends Fingerprint {
  /** Of a run without chaos. Absent if that run cannot be repeated exactly. */
  digest?: string;
}

export async function survey({ scenario, setup }: HuntPlan): Promise<Survey> {
  const schedule = withSeeds({ ...scenario, seed: 1n, bootSeed: 1n, chaos: undefined });
  const run = Run.start(schedule, { ...setup, notice() {} }, judges(schedule));
  try {
    await run.drive();
    const { digest, exactlyReplayable } = resultOf(run);
    const modules = [scenario.checks?.module, scenario.checks?.linearizable?.model].flatMap((path) =>
      path?.startsWith('/') ? hostPathOf(path, setup) : [],
    );
    const paths = [...run.storage.loadedFiles(), ...modules];
    const files = Object.fromEntries(paths.map((path) => [guestPathOf(path, setup), hashFile(path)]));
    return { ...machineFingerprint(), files, digest: exactlyReplayable ? digest : undefined };
  } finally {
    run.dispose();
  }
}
