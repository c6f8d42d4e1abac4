import { CallLog } from '../faults/call-log.ts';
import { buildProfile, type Profile } from '../faults/profile.ts';
import type { Schedule } from '../spec/scenario.ts';
import { earlier, MINUTE, NEVER, SECOND } from '../timeline/time.ts';
import { Run } from './run.ts';
import { rehearsalOf, reseedTimeNs } from './schedule.ts';
import type { Extension, RunSetup } from './setup.ts';

/** Past this, a rehearsal goes on only while it is cheap, as that of a program that mostly sleeps is. */
const USUAL_REHEARSAL_NS = 2n * MINUTE;
const CHEAP_CALL_COUNT = 20_000;
/** Without chaos, only the boot and the warm-up are of interest. */
const SHORTEST_REHEARSAL_NS = 5n * SECOND;

export interface Rehearsal {
  profile: Profile;
  /** Where the seed can take over from the boot seed: after the boot, or after a warm-up too. Both precede every fault. */
  bootPointNs: bigint;
  warmPointNs: bigint;
}

function latestPointNs(schedule: Schedule, firstFiringNs = NEVER): bigint {
  const timesNs = schedule.events.flatMap(({ trigger }) => ('atNs' in trigger ? trigger.atNs : []));
  return [...timesNs, (schedule.chaos?.untilNs ?? NEVER) / 2n].reduce(earlier, firstFiringNs);
}

export interface Observed {
  log: CallLog;
  profile: Profile;
  firstFiringNs: bigint | undefined;
}

/** Runs a schedule as it is, and logs its calls: up to `usualNs`, and on to `longestNs` while that is cheap. */
export function observeCalls(
  schedule: Schedule,
  setup: RunSetup,
  more: Extension[],
  usualNs: bigint,
  longestNs = usualNs,
): Promise<Observed> {
  const log = new CallLog();
  const limit = { limitNs: () => (log.full ? 0n : log.callCount < CHEAP_CALL_COUNT ? longestNs : usualNs) };
  const run = Run.start(schedule, setup, [limit, ...more], log);
  // Which waits the broker sees must not depend on when a guest happens to cross.
  run.guests.takeHints = false;
  return run.complete(() => {
    const { outcome, world, faults } = run.state;
    const ended = outcome !== undefined && outcome.end !== 'standstill';
    return {
      log,
      profile: buildProfile(schedule, log, world.digest.lastNs, ended),
      firstFiringNs: faults.firings[0]?.atNs,
    };
  });
}

/** Runs the start of a scenario without chaos, to see where faults can land. It leaves nothing behind. */
export async function rehearse(
  schedule: Schedule,
  setup: RunSetup,
  more: Extension[],
  limitNs?: bigint,
): Promise<Rehearsal> {
  const longestNs = limitNs ?? schedule.chaos?.untilNs ?? SHORTEST_REHEARSAL_NS;
  const usualNs = limitNs ?? earlier(longestNs, USUAL_REHEARSAL_NS);
  const { profile, firstFiringNs } = await observeCalls(rehearsalOf(schedule), setup, more, usualNs, longestNs);
  const latestNs = latestPointNs(schedule, firstFiringNs);
  const pointAt = (wantedNs: number) => reseedTimeNs(schedule) ?? earlier(BigInt(wantedNs), latestNs);
  return { profile, bootPointNs: pointAt(profile.bootEndNs), warmPointNs: pointAt(profile.warmEndNs) };
}
