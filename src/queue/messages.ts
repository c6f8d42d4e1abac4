// Reads and writes the messages of `format.ts`.
import type { Static } from '@sinclair/typebox';
import { UsageError, WeftError } from '../base/errors.ts';
import { loadValidators } from '../base/validators.ts';
import type { HuntPlan, SeedReport, Trial } from '../hunt/plan.ts';
import { withSeeds } from '../run/schedule.ts';
import { scenarioToValue } from '../scenario/keys/scenario.ts';
import { scenarioFromValue } from '../scenario/load.ts';
import type { Schedule } from '../spec/scenario.ts';
import { LARGEST_SEED } from '../spec/values.ts';
import type { Announcement, Drawn, QUEUE_FORMATS } from './format.ts';

type Formats = typeof QUEUE_FORMATS;

function damaged(): never {
  throw new WeftError('a message on the queue is not one that this Weft wrote');
}

function read<Name extends keyof Formats>(format: Name, message: unknown): Static<Formats[Name]> {
  return loadValidators<Formats>('queue')[format](message) ? message : damaged();
}

function readSeed(digits: string): bigint {
  return BigInt(digits) <= LARGEST_SEED ? BigInt(digits) : damaged();
}

export function readAnnouncement(message: unknown): Announcement {
  return read('announcement', message);
}

function writeDrawn(schedule: Schedule | undefined): unknown {
  if (!schedule) return undefined;
  const { boot_seed, start_time, events } = scenarioToValue(schedule);
  return { boot_seed, start_time, events };
}

/** All else comes from this end's own scenario. */
function readDrawn(drawn: Drawn, seed: bigint, { scenario }: HuntPlan): Schedule | undefined {
  if (!drawn) return undefined;
  try {
    const { bootSeed, startTimeNs, events } = scenarioFromValue({ ...scenarioToValue(scenario), ...drawn }, '/');
    return withSeeds({ ...scenario, chaos: undefined, seed, bootSeed, startTimeNs, events });
  } catch (error) {
    if (error instanceof UsageError) damaged();
    throw error;
  }
}

export function writeTrial({ seed, schedule, ...trial }: Trial): object {
  return { ...trial, seed: `${seed}`, drawn: writeDrawn(schedule) };
}

export function readTrial(message: unknown, plan: HuntPlan): Trial {
  const { drawn, ...trial } = read('trial', message);
  const seed = readSeed(trial.seed);
  return { ...trial, seed, schedule: readDrawn(drawn, seed, plan) };
}

export function writeSeedReport({ schedule, ...report }: SeedReport): object {
  return { ...report, seed: `${report.seed}`, drawn: writeDrawn(schedule), result: undefined, rehearsal: undefined };
}

export function readSeedReport(message: unknown, plan: HuntPlan): SeedReport {
  const { drawn, ...report } = read('report', message);
  const seed = readSeed(report.seed);
  const isNode = (node = 0) => node < plan.scenario.nodes.length;
  const sightings = report.aftermaths?.flatMap((aftermath) => aftermath.sightings) ?? [];
  if (!sightings.every(({ on }) => isNode(on.node) && isNode(on.peer)) || (report.verdict === 'failed' && !drawn)) {
    damaged();
  }
  return { ...report, seed, schedule: readDrawn(drawn, seed, plan) };
}
