// Small values that are written the same way in a file and on the command line.
import { UsageError } from '../base/errors.ts';
import { suggest } from '../base/suggest.ts';
import { MILLISECOND } from '../timeline/time.ts';
import { parsePositiveDelay, requireUnitBelow } from './duration.ts';

/** As a file or the command line has it. */
export type Written = string | number | boolean;

export const LARGEST_SEED = 2n ** 64n - 1n;

export function parseSeed(written: Written): bigint {
  const text = String(written).trim();
  if (/^(\d+|0x[\da-f]+)$/i.test(text) && BigInt(text) <= LARGEST_SEED) return BigInt(text);
  throw new UsageError(`"${text}" is not a seed; use a whole number from 0 to ${LARGEST_SEED}`);
}

/** Node has not even started by then. It also catches an hour that is written in milliseconds. */
const SHORTEST_BARE_RUN_NS = 10n * MILLISECOND;

export function parseUntil(written: Written): bigint | undefined {
  if (String(written).trim() === 'never') return undefined;
  return parsePositiveDelay(requireUnitBelow(SHORTEST_BARE_RUN_NS, written));
}

export function parseProbability(written: Written): number {
  const text = String(written).trim();
  const probability = text === '' ? NaN : Number(text);
  if (probability >= 0 && probability <= 1) return probability + 0;
  throw new UsageError(`"${text}" is not a probability; use a number from 0 to 1, such as 0.2 for 20%`);
}

export function parseBytes(written: Written): number {
  const text = String(written).trim();
  const sizeBytes = /^\d/.test(text) ? Number(text) : NaN;
  // No run gets near 8 PB, so "the largest 64-bit number" means the same when it is capped.
  if (Number.isInteger(sizeBytes)) return Math.min(sizeBytes, Number.MAX_SAFE_INTEGER);
  throw new UsageError(`"${text}" is not a number of bytes; use a whole number without a unit, such as 65536`);
}

export function parseBandwidth(written: Written): number {
  const bytesPerSecond = parseBytes(written);
  if (bytesPerSecond > 0) return bytesPerSecond;
  throw new UsageError('a bandwidth of 0 carries nothing; leave it out for no limit, or use a partition');
}

export function parseFsyncLies(written: Written): number | 'alternate' {
  const text = String(written).trim();
  if (text === 'alternate') return text;
  if (text === 'true' || text === 'false') return text === 'true' ? 1 : 0;
  if (/^[\d.-]/.test(text)) return parseProbability(text);
  throw new UsageError(`"${text}" is not a way to lie; use true, false, a probability or "alternate"`);
}

export function parseChoice<Choice extends string>(written: string, what: string, choices: readonly Choice[]): Choice {
  const text = written.trim();
  const choice = choices.find((choice) => choice === text);
  if (choice === undefined) throw new UsageError(`unknown ${what} "${text}"; ${suggest(text, choices)}`);
  return choice;
}
