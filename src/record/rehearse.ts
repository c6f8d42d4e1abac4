import { present } from '../base/assert.ts';
import { CallLog } from '../faults/call-log.ts';
import { drawOf } from '../faults/chaos-kinds.ts';
import { buildProfile, drivesIn, isAction, isLongWait, type Profile } from '../faults/profile.ts';
import { isFailure } from '../run/outcome.ts';
import { rehearsalOf, reseedTimeNs } from '../run/schedule.ts';
import type { Extension } from '../run/setup.ts';
import type { Schedule } from '../spec/scenario.ts';
import { earlier, later, MINUTE, NEVER, SECOND } from '../timeline/time.ts';
import { Launcher, type Stops } from './launcher.ts';
import { zonesOf } from './zones.ts';

/** Past this, a rehearsal goes on only while it is cheap, as that of a program that mostly sleeps is. */
const USUAL_REHEARSAL_NS = 2n * MINUTE;
const CHEAP_CALL_COUNT = 20_000;
/** A snapshot on the way must save this much, or it costs more than it is worth. */
const LEAST_SAVING_MS = 60;
const LEAST_SAVING_FORKS = 4;
/** Without chaos, only the boot and the warm-up are of interest. */
const SHORTEST_REHEARSAL_NS = 5n * SECOND;

export interface Rehearsal {
  profile: Profile;
  /** Where the seed can take over from the boot seed: after the boot, or after a warm-up too. Both precede every fault. */
  bootPointNs: bigint;
  warmPointNs: bigint;
  /** No point comes after the scenario's first event. */
  latestPointNs: bigint;
}

function firstEventNs({ events }: Schedule, firstFiringNs = NEVER): bigint {
  return events.flatMap(({ trigger }) => ('atNs' in trigger ? trigger.atNs : [])).reduce(earlier, firstFiringNs);
}

export interface Observed {
  log: CallLog;
  profile: Profile;
  firstFiringNs: bigint | undefined;
}

/** Where the boot ends is known only afterwards, so snapshots are taken on the way for as long as it may go on. */
function duringBoot(schedule: Schedule): Stops {
  const drives = drivesIn(schedule);
  const startMs = performance.now();
  const seen = { calls: 0, waits: 0, milestones: 0 };
  let hasActed = false;
  return {
    nextNs({ log, state: { world } }, sinceMs, forkMs) {
      if (!log) return undefined;
      const milestones = log.listenedNs.size + world.nodes.filter(({ boots }) => boots > 0).length;
      const isMilestone = milestones > seen.milestones;
      hasActed ||= log.calls.slice(seen.calls).filter(drives).some(isAction);
      hasActed ||= log.waits.slice(seen.waits).filter(drives).some(isLongWait);
      hasActed &&= !isMilestone;
      Object.assign(seen, { calls: log.calls.length, waits: log.waits.length, milestones });
      const isDriven = world.nodes.some(({ index, main }) => main && drives({ node: index }));
      const dueMs = isMilestone ? 0 : isDriven && !hasActed ? (performance.now() - startMs) / 3 : Infinity;
      if (sinceMs < Math.max(dueMs, LEAST_SAVING_MS + LEAST_SAVING_FORKS * forkMs)) return undefined;
      return later(world.timeline.nowNs, world.scheduler.reachedNs) + 1n;
    },
  };
}

/** Runs a schedule as it is, and logs its calls: up to `usualNs`, and on to `longestNs` while that is cheap. */
export function observeCalls(
  launcher: Launcher,
  schedule: Schedule,
  usualNs: bigint,
  longestNs = usualNs,
  rehearsedKinds?: string[],
): Promise<Observed> {
  let log = new CallLog();
  const logging: Extension = {
    attach(run) {
      log = present(run.log, 'a log');
      // Which waits the broker sees must not depend on when a guest happens to cross.
      run.guests.takeHints = false;
      run.guests.measures = rehearsedKinds?.includes('slow-cpu') === true;
    },
    limitNs: () => (log.full ? 0n : log.callCount < CHEAP_CALL_COUNT ? longestNs : usualNs),
  };
  const route = rehearsedKinds ? { stops: duringBoot(schedule), notAfterNs: 0n } : { notAfterNs: usualNs };
  return launcher.launch(schedule, {
    ...route,
    isLogged: true,
    extensions: [logging],
    read(run) {
      const { outcome, world, faults } = run.state;
      const end = !outcome || outcome.end === 'standstill' ? undefined : isFailure(outcome) ? 'failed' : 'passed';
      const profile = buildProfile(schedule, log, world.digest.lastNs, end);
      return {
        log,
        profile: rehearsedKinds?.includes('calendar') ? { ...profile, zones: zonesOf(run) } : profile,
        firstFiringNs: faults.firings[0]?.atNs,
      };
    },
  });
}

/** Runs the start of a scenario without chaos, to see where faults can land. */
export async function rehearse(launcher: Launcher, schedule: Schedule, limitNs?: bigint): Promise<Rehearsal> {
  const longestNs = limitNs ?? schedule.chaos?.untilNs ?? SHORTEST_REHEARSAL_NS;
  const usualNs = limitNs ?? earlier(longestNs, USUAL_REHEARSAL_NS);
  const { profile, firstFiringNs } = await observeCalls(
    launcher,
    rehearsalOf(schedule),
    usualNs,
    longestNs,
    schedule.chaos?.kinds ?? [],
  );
  const latestPointNs = firstEventNs(schedule, firstFiringNs);
  const latestNs = earlier(latestPointNs, (schedule.chaos?.untilNs ?? NEVER) / 2n);
  const pointAt = (wantedNs: number) => reseedTimeNs(schedule) ?? earlier(BigInt(wantedNs), latestNs);
  // A race is as likely among the first few calls as among any.
  const skipsWarmUp = profile.isRunner || schedule.chaos?.kinds.some((kind) => !drawOf(kind).isHealthy);
  const warmPointNs = pointAt(skipsWarmUp ? profile.warmEndNs : profile.bootEndNs);
  return { profile, latestPointNs, bootPointNs: pointAt(profile.bootEndNs), warmPointNs };
}
