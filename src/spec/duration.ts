import { UsageError } from '../base/errors.ts';
import { DAY, HOUR, MICROSECOND, MILLISECOND, MINUTE, NEVER, SECOND } from '../timeline/time.ts';
import type { Written } from './values.ts';

const UNITS: [name: string, sizeNs: bigint][] = [
  ['d', DAY],
  ['h', HOUR],
  ['m', MINUTE],
  ['s', SECOND],
  ['ms', MILLISECOND],
  ['us', MICROSECOND],
  ['ns', 1n],
];
const UNIT_SIZES = new Map([...UNITS, ['min', MINUTE], ['µs', MICROSECOND], ['μs', MICROSECOND], ['', 1n]]);
const DURATION = /^([+-]?)\s*(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,2}))?\s*(\p{L}*)$/u;

/** Nanoseconds, exactly. A bare number is nanoseconds already. It may be negative, as a clock offset is. */
export function parseDuration(written: Written): bigint {
  const text = String(written).trim();
  const [, sign, whole = '', fraction = '', exponent = '0', unit = ''] = DURATION.exec(text) ?? [];
  if (sign === undefined) throw new UsageError(`"${text}" is not a time; write one number and a unit, such as 1.5s`);
  const unitNs = UNIT_SIZES.get(unit);
  if (unitNs === undefined) {
    throw new UsageError(`"${text}" has the unknown unit "${unit}"; use ns, us, ms, s, m, h or d`);
  }

  const shift = BigInt(exponent) - BigInt(fraction.length);
  const scaled = BigInt(whole + fraction) * unitNs * 10n ** (shift > 0n ? shift : 0n);
  const divisor = 10n ** (shift < 0n ? -shift : 0n);
  if (scaled % divisor !== 0n) {
    const fix = unit === '' ? `a bare number is nanoseconds, so add a unit, such as "${text}s"` : 'round it';
    throw new UsageError(`"${text}" is not a whole number of nanoseconds; ${fix}`);
  }
  const sizeNs = scaled / divisor;
  if (sizeNs >= 2n ** 64n) throw new UsageError(`"${text}" does not fit in 64 bits of nanoseconds; use a shorter time`);
  return sign === '-' ? -sizeNs : sizeNs;
}

/** For the places where the base format has bare nanoseconds, however few. */
export function parseNanoseconds(written: Written): bigint {
  const delayNs = parseDuration(written);
  if (delayNs < 0n) throw new UsageError(`"${written}" is negative; this time must be 0 or more`);
  return delayNs;
}

/** Whoever writes a small bare number means seconds or milliseconds, and would otherwise test nothing. */
export function requireUnitBelow(leastNs: bigint, written: Written): Written {
  const text = String(written).trim();
  const sizeNs = parseDuration(text);
  if (/\p{L}$/u.test(text) || sizeNs === 0n || sizeNs >= leastNs || sizeNs <= -leastNs) return written;
  throw new UsageError(`"${text}" would be nanoseconds; add a unit, as in ${text}s, ${text}ms or ${text}ns`);
}

export function parseDelay(written: Written): bigint {
  return parseNanoseconds(requireUnitBelow(MILLISECOND, written));
}

export function parsePositiveDelay(written: Written): bigint {
  const delayNs = parseDuration(requireUnitBelow(MILLISECOND, written));
  if (delayNs <= 0n) throw new UsageError(`"${written}" is too short; this time must be more than 0`);
  return delayNs;
}

/** A clock's offset, which has to fit the signed 64 bits that guests read. */
export function parseOffset(written: Written): bigint {
  const offsetNs = parseDuration(requireUnitBelow(MILLISECOND, written));
  if (offsetNs > NEVER || offsetNs < -NEVER - 1n) throw new UsageError(`"${written}" is over 292 years; use less`);
  return offsetNs;
}

/** Text that `parseDuration` reads back to the same value. */
export function formatDuration(durationNs: bigint): string {
  if (durationNs < 0n) return `-${formatDuration(-durationNs)}`;
  if (durationNs === 0n) return '0s';
  const [name, sizeNs] = UNITS.find(([, sizeNs]) =>
    sizeNs > SECOND ? durationNs % sizeNs === 0n : durationNs >= sizeNs,
  )!;
  const digits = String(sizeNs).length - 1;
  const fraction = String(durationNs % sizeNs)
    .padStart(digits, '0')
    .replace(/0+$/, '');
  return `${durationNs / sizeNs}${fraction && `.${fraction}`}${name}`;
}

/** Three significant digits, for people. */
export function roughDuration(durationNs: bigint): string {
  if (durationNs < 0n) return `-${roughDuration(-durationNs)}`;
  // 90s reads better than 1.5m, and 36h better than 1.5d.
  const unit = UNITS.find(([, sizeNs]) => durationNs >= (sizeNs > SECOND ? 2n * sizeNs : sizeNs));
  if (!unit) return '0s';
  return `${Number((Number(durationNs) / Number(unit[1])).toPrecision(3))}${unit[0]}`;
}
