// All that crosses the queue. Nothing here is ever run or opened, and each end keeps only the fields that it knows.
import { WeftError } from '../base/errors.ts';
import { BATCH_SEEDS, type SeedReport } from '../hunt/plan.ts';
import type { Survey } from '../hunt/survey.ts';
import { parseSeed } from '../scenario/values.ts';

/** The options that shape faults and time. None of them can name a program, a variable or a file. */
const SHARED_OPTIONS = [
  'bootSeed',
  'net',
  'disk',
  'skew',
  'chaos',
  'until',
  'startTime',
  'spinLimit',
  'match',
] as const;
const VERDICTS = ['passed', 'failed', 'inconclusive', 'other'] as const;

export type SharedOptions = Partial<Record<(typeof SHARED_OPTIONS)[number], string>>;

/** A hunt's call for workers. Its paths and hashes are only compared with the worker's own. */
export interface Announcement {
  scenarioPath: string;
  scenarioHash: string;
  environmentHash: string;
  survey: Survey;
  options: SharedOptions;
  firstSeed: string;
  crashPoints: boolean;
  snapshots: boolean;
  keepGoing: boolean;
}

export interface Batch {
  first: string;
  last: string;
}

type Fields = Record<string, unknown>;

function damaged(): never {
  throw new WeftError('a message on the queue is not one that this Weft wrote');
}

const text = (value: unknown) => (typeof value === 'string' ? value : damaged());
const texts = (value: unknown) => (Array.isArray(value) ? value.map(text) : damaged());
const optionalText = (value: unknown) => (value === undefined ? undefined : text(value));
const fields = (value: unknown) => (typeof value === 'object' && value !== null ? (value as Fields) : damaged());
const mapFields = <Value>(value: unknown, read: (field: unknown) => Value) =>
  Object.fromEntries(Object.entries(fields(value)).map(([name, field]) => [name, read(field)]));

function seed(value: unknown): bigint {
  try {
    return parseSeed(text(value));
  } catch {
    return damaged();
  }
}

export function sharedOptions(options: unknown): SharedOptions {
  return Object.fromEntries(SHARED_OPTIONS.map((name) => [name, optionalText(fields(options)[name])]));
}

export function readAnnouncement(value: unknown): Announcement {
  const message = fields(value);
  const { weft, cpu, files, digest } = fields(message.survey);
  return {
    scenarioPath: text(message.scenarioPath),
    scenarioHash: text(message.scenarioHash),
    environmentHash: text(message.environmentHash),
    survey: { weft: text(weft), cpu: text(cpu), files: mapFields(files, text), digest: optionalText(digest) },
    options: sharedOptions(message.options),
    firstSeed: `${seed(message.firstSeed)}`,
    crashPoints: message.crashPoints === true,
    snapshots: message.snapshots === true,
    keepGoing: message.keepGoing === true,
  };
}

export function seedsOf(batch: unknown): bigint[] {
  const [first, last] = [seed(fields(batch).first), seed(fields(batch).last)];
  if (last < first || last - first >= BATCH_SEEDS) damaged();
  return Array.from({ length: Number(last - first) + 1 }, (_, offset) => first + BigInt(offset));
}

/** The schedule stays behind: it holds commands, so the hunt draws it again for itself. */
export function writeReport(report: SeedReport): object {
  return { ...report, seed: `${report.seed}`, schedule: undefined };
}

export function readReport(value: unknown): SeedReport {
  const report = fields(value);
  return {
    seed: seed(report.seed),
    verdict: VERDICTS.find((verdict) => verdict === report.verdict) ?? damaged(),
    reason: text(report.reason),
    signature: optionalText(report.signature),
    digest: text(report.digest),
    fired: texts(report.fired),
    open: texts(report.open),
    sometimes: mapFields(report.sometimes, Boolean),
    crashPoints: Number.isSafeInteger(report.crashPoints) ? (report.crashPoints as number) : undefined,
  };
}
