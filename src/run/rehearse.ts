import { CallLog } from '../faults/call-log.ts';
import { buildProfile, type Profile } from '../faults/profile.ts';
import { earlier, MINUTE, NEVER } from '../timeline/time.ts';
import { Run } from './run.ts';
import { rehearsalOf, type Schedule, snapshotPointNs } from './schedule.ts';
import type { RunSetup } from './setup.ts';

const LONGEST_REHEARSAL_NS = 2n * MINUTE;

export interface Rehearsal {
  profile: Profile;
  log: CallLog;
  snapshotPointNs: bigint;
}

/** Runs the start of a scenario without chaos, to see where faults can land. It leaves nothing behind. */
export async function rehearse(schedule: Schedule, setup: RunSetup, limitNs?: bigint): Promise<Rehearsal> {
  const log = new CallLog();
  limitNs ??= schedule.chaos ? earlier(schedule.chaos.untilNs, LONGEST_REHEARSAL_NS) : MINUTE / 60n;
  const run = Run.start(rehearsalOf(schedule), setup, [{ limitNs: () => (log.full ? 0n : limitNs) }], log);
  try {
    await run.drive();
    const { outcome, world, faults } = run.state;
    const profile = buildProfile(
      schedule,
      log,
      world.digest.lastNs,
      outcome !== undefined && outcome.end !== 'standstill',
    );
    const firstTimedNs = schedule.events.reduce(
      (first, { trigger }) => earlier(first, 'atNs' in trigger ? trigger.atNs : NEVER),
      NEVER,
    );
    return {
      profile,
      log,
      snapshotPointNs: snapshotPointNs(schedule, profile, earlier(firstTimedNs, faults.firings[0]?.atNs ?? NEVER)),
    };
  } finally {
    run.dispose();
  }
}
