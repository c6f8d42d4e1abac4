// Reads and writes the messages of `format.ts`.
import type { Static } from '@sinclair/typebox';
import { WeftError } from '../base/errors.ts';
import { loadValidators } from '../base/validators.ts';
import { type SeedReport } from '../hunt/plan.ts';
import { LARGEST_SEED } from '../spec/values.ts';
import type { Announcement, QUEUE_FORMATS } from './format.ts';

/** The most seeds that a worker is handed at once. */
export const BATCH_SEEDS = 32n;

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

export function seedsOf(message: unknown): bigint[] {
  const batch = read('batch', message);
  const first = readSeed(batch.first);
  const count = readSeed(batch.last) - first + 1n;
  if (count < 1n || count > BATCH_SEEDS) damaged();
  return Array.from({ length: Number(count) }, (_, offset) => first + BigInt(offset));
}

export function writeSeedReport(report: SeedReport): object {
  return { ...report, seed: `${report.seed}`, schedule: undefined, result: undefined };
}

export function readSeedReport(message: unknown): SeedReport {
  const report = read('report', message);
  return { ...report, seed: readSeed(report.seed) };
}
