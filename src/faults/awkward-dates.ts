// Draws the dates and zones on which calendar code breaks. Dates lie ahead, so that no file is from the future.
import { drawInteger, drawMagnitude, drawOne, type Fate } from '../timeline/fate.ts';
import { MILLISECOND } from '../timeline/time.ts';
import type { Aim, Opening } from './aim.ts';
import type { Action } from './kinds/index.ts';
import { changesOf, DAY_MS, offsetsOf } from './time-zones.ts';

/** On both sides of UTC and of the date line, off the hour, and with a change of half an hour or at midnight. */
const ZONES = [
  'America/Los_Angeles',
  'America/New_York',
  'America/Santiago',
  'America/St_Johns',
  'Asia/Kolkata',
  'Asia/Tokyo',
  'Australia/Lord_Howe',
  'Europe/Berlin',
  'Europe/London',
  'Pacific/Auckland',
  'Pacific/Kiritimati',
  'Pacific/Pago_Pago',
];
const SHARES = { otherZone: 0.5, crossing: 0.35, clockChange: 0.3 };

/** Midnights, as UTC would have them, that end an awkward day. */
function drawMidnightMs(draw: Fate, fromMs: number): number {
  const from = new Date(fromMs);
  const year = from.getUTCFullYear();
  const month = from.getUTCMonth() + 1 + drawInteger(draw, 12);
  const leapYear = [1, 2, 3, 4, 5, 6, 7, 8]
    .map((ahead) => year + ahead)
    .find((each) => new Date(Date.UTC(each, 1, 29)).getUTCDate() === 29)!;
  const longMonth = new Date(Date.UTC(year, month + 1, 0)).getUTCDate() === 31 ? month : month + 1;
  return drawOne(draw, [
    Date.UTC(year, month + 1, 1),
    Date.UTC(year, longMonth + 1, 1),
    Date.UTC(year, longMonth + 1, 1),
    Date.UTC(year, month, 2),
    Date.UTC(year + 1, 0, 1),
    Date.UTC(year + 1, 0, 2),
    Date.UTC(leapYear, 2, 1),
    Date.UTC(year, from.getUTCMonth(), from.getUTCDate() + 2 + drawInteger(draw, 7)),
  ]);
}

/** How long before the moment a run starts: so that it passes the moment as it reads the clock, or that day. */
function drawLeadMs({ draw, profile, endNs }: Aim): number {
  if (draw() >= SHARES.crossing) return endNs / 1e6 + drawMagnitude(draw, 60_000, DAY_MS * 0.9);
  const reads = profile.sites.flatMap(({ filter, timesNs }) => (filter.call === 'clock' ? timesNs.slice(-200) : []));
  return (reads.length > 0 && draw() < 0.5 ? drawOne(draw, reads) : draw() * endNs) / 1e6;
}

export function drawCalendar(aim: Aim): Opening {
  const { draw, scenario, profile } = aim;
  const { set, named } = profile.zones;
  const fromMs = Number((scenario.startTimeNs ?? 0n) / MILLISECOND);
  const other = set.length === 0 && draw() < SHARES.otherZone ? drawOne(draw, ZONES) : undefined;
  const local = other ?? (set.length > 0 ? drawOne(draw, set) : 'UTC');
  const zone = named.length > 0 && draw() < 0.5 ? drawOne(draw, named) : local;
  const changes = changesOf(zone, fromMs + 2 * DAY_MS);
  const midnightMs = drawMidnightMs(draw, fromMs + DAY_MS);
  const isChange = changes.length > 0 && draw() < SHARES.clockChange;
  const momentMs = isChange ? drawOne(draw, changes) : midnightMs - offsetsOf(zone)(midnightMs);
  const mostAheadMs = (scenario.chaos?.atMost?.calendar ?? Infinity) / 1e6;
  const skippedMs = Math.max(0, Math.ceil((momentMs - fromMs - mostAheadMs) / DAY_MS)) * DAY_MS;
  const toNs = BigInt(Math.round(Math.max(fromMs, momentMs - skippedMs - drawLeadMs(aim)))) * MILLISECOND;
  const zones: Action[] = other ? [{ type: 'set_zone', zone: other }] : [];
  return { atNs: 0, actions: [...zones, { type: 'set_date', toNs }] };
}
