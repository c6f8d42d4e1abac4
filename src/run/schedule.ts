// A schedule is a scenario with nothing left to draw.
import { randomBytes } from 'node:crypto';
import { drawChaos } from '../faults/chaos.ts';
import type { Profile } from '../faults/profile.ts';
import type { EventSpec, Scenario } from '../spec/scenario.ts';
import { drawInteger, fate } from '../timeline/fate.ts';
import { MILLISECOND } from '../timeline/time.ts';

const DEFAULT_START_MS = Date.UTC(2027, 0, 1);
const DAY_MS = 86_400_000;

export type Schedule = Scenario & Required<Pick<Scenario, 'seed' | 'bootSeed' | 'startTimeNs'>>;

/** Fills in the seeds and the start time. A fresh seed starts now, and a given one always at the same time. */
export function withSeeds(scenario: Scenario): Schedule {
  const seed = scenario.seed ?? BigInt(randomBytes(4).readUInt32LE());
  const bootSeed = scenario.bootSeed ?? seed;
  const fresh = scenario.seed === undefined && scenario.bootSeed === undefined;
  const startMs = fresh ? Date.now() : DEFAULT_START_MS + drawInteger(fate(bootSeed, 'start-time'), DAY_MS);
  return { ...scenario, seed, bootSeed, startTimeNs: scenario.startTimeNs ?? BigInt(startMs) * MILLISECOND };
}

export function reseedTimeNs({ events }: Scenario): bigint | undefined {
  const trigger = events.find((event) => event.action.type === 'reseed')?.trigger;
  return trigger && 'atNs' in trigger ? trigger.atNs : undefined;
}

export function needsRehearsal(schedule: Schedule): boolean {
  return schedule.chaos !== undefined || (schedule.bootSeed !== schedule.seed && reseedTimeNs(schedule) === undefined);
}

/** What a rehearsal runs: the boot seed all the way, and only the scenario's own events. */
export function rehearsalOf(schedule: Schedule): Schedule {
  const events = schedule.events.filter((event) => event.action.type !== 'reseed');
  return { ...schedule, seed: schedule.bootSeed, events, chaos: undefined };
}

export function completeSchedule(schedule: Schedule, profile: Profile, pointNs: bigint): Schedule {
  const reseeds = schedule.bootSeed !== schedule.seed;
  const reseed: EventSpec = { id: 'reseed', trigger: { atNs: pointNs }, action: { type: 'reseed' } };
  const events = [
    ...(reseeds && reseedTimeNs(schedule) === undefined ? [reseed] : []),
    ...schedule.events,
    ...drawChaos(schedule, schedule.seed, profile, reseeds ? Number(pointNs) : 0),
  ];
  return { ...schedule, events, chaos: undefined };
}
