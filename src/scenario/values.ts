// Small values that are written the same way in a file and on the command line.
import { UsageError } from '../base/errors.ts';
import { parsePositiveDelay } from './duration.ts';
import { CHAOS_KINDS, type ChaosKind } from './scenario.ts';
import { suggest } from './suggest.ts';

const LARGEST_SEED = 2n ** 64n - 1n;

export function parseSeed(written: string | number): bigint {
  const text = String(written).trim();
  if (/^(\d+|0x[\da-f]+)$/i.test(text) && BigInt(text) <= LARGEST_SEED) return BigInt(text);
  throw new UsageError(`"${text}" is not a seed; use a whole number from 0 to ${LARGEST_SEED}`);
}

export function parseUntil(written: string | number): bigint | undefined {
  return String(written).trim() === 'never' ? undefined : parsePositiveDelay(written);
}

export function parseProbability(written: string | number): number {
  const text = String(written).trim();
  const probability = text === '' ? NaN : Number(text);
  if (probability >= 0 && probability <= 1) return probability + 0;
  throw new UsageError(`"${text}" is not a probability; use a number from 0 to 1, such as 0.2 for 20%`);
}

export function parseBytes(written: string | number): number {
  const text = String(written).trim();
  const sizeBytes = /^\d/.test(text) ? Number(text) : NaN;
  // No run gets near 8 PB, so "the largest 64-bit number" means the same when it is capped.
  if (Number.isInteger(sizeBytes)) return Math.min(sizeBytes, Number.MAX_SAFE_INTEGER);
  throw new UsageError(`"${text}" is not a number of bytes; use a whole number without a unit, such as 65536`);
}

export function parseBandwidth(written: string | number): number {
  const bytesPerSecond = parseBytes(written);
  if (bytesPerSecond > 0) return bytesPerSecond;
  throw new UsageError('a bandwidth of 0 carries nothing; leave it out for no limit, or use a partition');
}

export function parseFsyncLies(written: string | number | boolean): number | 'alternate' {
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

export function parseChaosKind(written: string): ChaosKind[] {
  const kind = parseChoice(written, 'chaos kind', [...CHAOS_KINDS, 'all']);
  // No program survives a lying disk, so it has to be asked for by name.
  return kind === 'all' ? CHAOS_KINDS.filter((other) => other !== 'fsync-lies') : [kind];
}
