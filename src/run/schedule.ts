// Turns a scenario into a schedule.
import { nodeCrypto } from '../base/builtins.ts';
import { drawChaos } from '../faults/chaos.ts';
import type { Profile } from '../faults/profile.ts';
import type { EventSpec, Scenario, Schedule } from '../spec/scenario.ts';
import { drawInteger, fate } from '../timeline/fate.ts';
import { MILLISECOND } from '../timeline/time.ts';

/** Seeds differ in their start by this much at most, so that a certificate made today for one day is still valid. */
const START_SPREAD_MS = 60_000;
const DAY_MS = 86_400_000;

/** Seeds that share a boot. A hunt starts just after a multiple of this, and so seldom needs a second. */
export const BOOT_SEEDS = 1n << 16n;

export function sharedBootSeed(seed: bigint): bigint {
  return seed - (seed % BOOT_SEEDS);
}

/** The coming midnight, UTC. It is the same all day, and nothing that is made today lies in its future. */
export function nextMidnightMs(): number {
  return (Math.floor(Date.now() / DAY_MS) + 1) * DAY_MS;
}

/** Fills in the seeds and the start time. A fresh seed starts now, and a given one just after that midnight. */
export function withSeeds(scenario: Scenario, midnightMs = nextMidnightMs()): Schedule {
  const seed = scenario.seed ?? BigInt(nodeCrypto().randomBytes(4).readUInt32LE());
  const bootSeed = scenario.bootSeed ?? seed;
  const fresh = scenario.seed === undefined && scenario.bootSeed === undefined;
  const startMs = fresh ? Date.now() : midnightMs + drawInteger(fate(bootSeed, 'start-time'), START_SPREAD_MS);
  return { ...scenario, seed, bootSeed, startTimeNs: scenario.startTimeNs ?? BigInt(startMs) * MILLISECOND };
}

export function reseedTimeNs({ events }: Pick<Scenario, 'events'>): bigint | undefined {
  const trigger = events.find((event) => event.action.type === 'reseed')?.trigger;
  return trigger && 'atNs' in trigger ? trigger.atNs : undefined;
}

/** Where a branch parts from its parent. */
export function branchTimeNs({ events }: Scenario): bigint | undefined {
  return reseedTimeNs({
    events: events
      .filter(({ action }) => action.type === 'reseed')
      .slice(1)
      .reverse(),
  });
}

export function needsRehearsal(schedule: Schedule): boolean {
  return schedule.chaos !== undefined || (schedule.bootSeed !== schedule.seed && reseedTimeNs(schedule) === undefined);
}

/** What a rehearsal runs: the boot seed all the way, and only the scenario's own events. */
export function rehearsalOf(schedule: Schedule): Schedule {
  const events = schedule.events.filter((event) => event.action.type !== 'reseed');
  return { ...schedule, events, chaos: undefined };
}

export function reseedAt(atNs: bigint): EventSpec {
  return { id: 'reseed', trigger: { atNs }, action: { type: 'reseed' } };
}

/** Chaos that holds only in the boot that was rehearsed takes the schedule back to that boot. */
export function completeSchedule(
  schedule: Schedule,
  profile: Profile,
  pointNs: bigint,
  rehearsed = schedule,
): Schedule {
  const isFixed = reseedTimeNs(schedule) !== undefined;
  const wantedNs = schedule.bootSeed === schedule.seed ? 0 : Number(pointNs);
  const { events, startNs, isOpened } = drawChaos(schedule, schedule.seed, profile, wantedNs);
  const booted = isOpened ? rehearsed : schedule;
  const reseeds = booted.bootSeed !== booted.seed && !isFixed ? [reseedAt(BigInt(startNs))] : [];
  return { ...booted, events: [...reseeds, ...schedule.events, ...events], chaos: undefined };
}
