import { UsageError } from '../base/errors.ts';
import { MILLISECOND, NEVER, SECOND } from '../timeline/time.ts';

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,9}))?)?\s*(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Nanoseconds since the Unix epoch. Without a zone it is UTC, so that the host's zone cannot change a run. */
export function parseStartTime(written: string): bigint {
  const text = written.trim();
  if (text === 'now') return BigInt(Date.now()) * MILLISECOND;
  const [, day, minute = '00:00', second = ':00', fraction = '', zone = 'Z'] = ISO_DATE.exec(text) ?? [];
  const epochMs = day === undefined ? NaN : Date.parse(`${day}T${minute}${second}${zone}`);
  // Date.parse would turn 30 February into a day in March.
  if (Number.isNaN(epochMs) || !new Date(day!).toISOString().startsWith(day!)) {
    throw new UsageError(`"${text}" is not a date; write "now" or an ISO date, such as 2027-01-01T12:00:00Z`);
  }
  const epochNs = BigInt(epochMs) * MILLISECOND + BigInt(fraction.padEnd(9, '0'));
  if (epochNs < 0n || epochNs > NEVER) throw new UsageError(`"${text}" is out of range; use a year from 1970 to 2261`);
  return epochNs;
}

export function formatStartTime(epochNs: bigint): string {
  const seconds = new Date(Number(epochNs / MILLISECOND)).toISOString().slice(0, 19);
  const fraction = String(epochNs % SECOND)
    .padStart(9, '0')
    .replace(/0+$/, '');
  return `${seconds}${fraction && `.${fraction}`}Z`;
}
