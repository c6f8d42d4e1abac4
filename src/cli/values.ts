// Values that only the command line has.
import { UsageError } from '../base/errors.ts';
import { parsePositiveDelay } from '../spec/duration.ts';
import { parseSeed } from '../spec/values.ts';

export function parseBudgetMs(written: string): number {
  if (/^\s*[\d.]+\s*$/.test(written)) throw new UsageError(`"${written}" needs a unit, as in ${written.trim()}s`);
  return Number(parsePositiveDelay(written)) / 1e6;
}

export function parseSeeds(written: string): { first: bigint; last: bigint } {
  const [first, last, extra] = written.split('..');
  if (!first || !last || extra !== undefined) {
    throw new UsageError(`"${written}" is not a range; write, for example, 1..500`);
  }
  const seeds = { first: parseSeed(first), last: parseSeed(last) };
  if (seeds.first > seeds.last) throw new UsageError(`"${written}" ends before it starts`);
  return seeds;
}

export function parseCount(written: string): number {
  if (!/^[1-9]\d{0,2}$/.test(written)) throw new UsageError(`"${written}" is not a whole number from 1 to 999`);
  return Number(written);
}
