import { UsageError } from '../base/errors.ts';

export const DAY_MS = 86_400_000;

export function isTimeZone(name: string): boolean {
  try {
    return /^[a-z][\w/+-]*$/i.test(name) && new Intl.DateTimeFormat('en', { timeZone: name }).format() !== '';
  } catch {
    return false;
  }
}

export function parseTimeZone(written: string): string {
  if (isTimeZone(written.trim())) return written.trim();
  throw new UsageError(`"${written}" is not a time zone; write it like "Europe/Berlin"`);
}

/** Gives how far the zone's clocks are ahead of UTC at a moment. */
export function offsetsOf(timeZone: string): (epochMs: number) => number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (epochMs) => {
    const [, sign = '+', hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(format.format(epochMs)) ?? [];
    return Number(`${sign}${Number(hours) * 60 + Number(minutes)}`) * 60_000;
  };
}

/** The moments in the year after `fromMs` at which the zone's clocks change. */
export function changesOf(timeZone: string, fromMs: number): number[] {
  const offsetAt = offsetsOf(timeZone);
  const changes: number[] = [];
  for (let weekMs = fromMs; weekMs < fromMs + 366 * DAY_MS; weekMs += 7 * DAY_MS) {
    let beforeMs = weekMs;
    let afterMs = weekMs + 7 * DAY_MS;
    if (offsetAt(beforeMs) === offsetAt(afterMs)) continue;
    while (afterMs - beforeMs > 1) {
      const middleMs = Math.floor((beforeMs + afterMs) / 2);
      if (offsetAt(middleMs) === offsetAt(weekMs)) beforeMs = middleMs;
      else afterMs = middleMs;
    }
    changes.push(afterMs);
  }
  return changes;
}
