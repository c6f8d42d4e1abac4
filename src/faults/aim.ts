// The draws that every kind of chaos shares: where a fault lands, and how long it lasts.
import { countBelow } from '../base/numbers.ts';
import type { Anchor, CallFamily, EventSpec, Scenario } from '../spec/scenario.ts';
import { drawInteger, drawMagnitude, drawOne, type Fate } from '../timeline/fate.ts';
import { earlier, later } from '../timeline/time.ts';
import type { Action } from '../world.ts';
import type { CallFilter } from './families.ts';
import type { Profile } from './profile.ts';
import { anchorAt, type Site } from './sites/sites.ts';

export const NS_PER_SECOND = 1e9;
export const NS_PER_MINUTE = 60 * NS_PER_SECOND;
const SHORTEST_NS = 10_000;
/** Of faults: those that land on a call, those on one of the first calls, and those that last a minute at most. */
const SHARES = { anchored: 0.75, early: 0.3, usual: 0.9 };

/** What one fault is drawn from. Times are plain numbers here, since a draw needs no exact nanoseconds. */
export interface Aim {
  draw: Fate;
  scenario: Scenario;
  profile: Profile;
  /** Faults begin in this span, and have healed by `untilNs`. */
  startNs: number;
  endNs: number;
  untilNs: number;
  /** The nodes that node faults may hit. */
  nodes: number[];
  /** Whether this is the first of its kind, which should be sure to fire. */
  first: boolean;
  /** The node of the call that it is placed on, if that is settled. */
  focus?: number;
  /** How many of its kind there are. */
  count: number;
}

export interface Spot {
  trigger: EventSpec['trigger'];
  /** When it is expected to fire. */
  atNs: number;
}

export interface DrawnFault {
  spot: Spot;
  action: Action;
  forNs?: number;
}

export interface ChaosDraw {
  /** Calls without which this kind can do nothing. */
  needs?: CallFamily[];
  /** Narrows `needs` further. */
  fits?(node: number, filter: CallFilter): boolean;
  /** How many a minute of virtual time may hold. */
  mostPerMinute: number;
  leastPerMinute?: number;
  /** `all` leaves it out. */
  onlyByName?: boolean;
  /** A healthy machine does it too, so it reaches workloads, and a run that it does not touch still counts. */
  isHealthy?: boolean;
  /** How large a share of a guided search it gets. The default is 1. */
  worth?: number;
  /** It and its effects are soon over, so a run has room for many. */
  isBrief?: boolean;
  /** What `at_most` bounds. By default that is how long it lasts. */
  size?: { unit: 'time' | 'probability' | 'factor'; limit(event: EventSpec, most: number): EventSpec } | 'none';
  draw?(aim: Aim): DrawnFault;
  /** For the seeds that this kind leads: what comes before all other faults, and before the seed takes over. */
  open?(aim: Aim): Opening | undefined;
}

export interface Opening {
  atNs: number;
  actions: Action[];
}

/** Bounds one of the times in an action, on either side of zero. */
export function atMostNs(event: EventSpec, field: string, most: number): EventSpec {
  const valueNs = (event.action as Record<string, unknown>)[field];
  if (typeof valueNs !== 'bigint') return event;
  return { ...event, action: { ...event.action, [field]: later(-BigInt(most), earlier(valueNs, BigInt(most))) } };
}

/** Bounds those of an action's probabilities that it has. */
export function atMostShare(event: EventSpec, fields: string[], most: number): EventSpec {
  const shares = Object.entries(event.action).filter(([field]) => fields.includes(field));
  const bounded = Object.fromEntries(shares.map(([field, share]) => [field, Math.min(Number(share), most)]));
  return { ...event, action: { ...event.action, ...bounded } };
}

/** Rounded to three figures, so that schedules are pleasant to read. */
export function toNs(valueNs: number): bigint {
  return BigInt(Math.round(Number(valueNs.toPrecision(3))));
}

export function sitesFor(aim: Aim, families: readonly CallFamily[], node?: number): Site[] {
  return aim.profile.sites.filter(
    (site) =>
      families.includes(site.filter.call) &&
      (node === undefined || site.node === node) &&
      countBelow(site.timesNs, aim.endNs) > countBelow(site.timesNs, aim.startNs),
  );
}

function drawTime({ draw, startNs, endNs }: Aim): Spot {
  const atNs = Math.floor(startNs + draw() * (endNs - startNs));
  return { trigger: { atNs: BigInt(atNs) }, atNs };
}

/** Each site is as likely as the next, so a rare rename gets as many faults as a constant read. */
function drawCall(aim: Aim, sites: Site[], when?: Anchor['when']): Spot {
  const { draw } = aim;
  if (sites.length === 0) return drawTime(aim);
  const site = drawOne(draw, sites);
  const { filter, timesNs } = site;
  const first = countBelow(timesNs, aim.startNs);
  const count = countBelow(timesNs, aim.endNs) - first;
  // Handshakes and set-up come first, and would otherwise be lost among the rest.
  const index =
    first + (draw() < SHARES.early ? Math.floor(drawMagnitude(draw, 1, count + 1)) - 1 : drawInteger(draw, count));
  // Before a connect there is no connection yet.
  when ??= filter.call === 'connect' || draw() < 0.5 ? 'after' : 'before';
  return { trigger: anchorAt(site, index, when), atNs: timesNs[index]! };
}

/** Mostly at one of these calls. A rehearsal sees only the start of a long run, so there it is mostly at a time. */
export function drawSpot(aim: Aim, sites: Site[], when?: Anchor['when']): Spot {
  const seenNs = Math.max(0, ...sites.map(({ timesNs }) => timesNs.at(-1)!));
  const share = aim.profile.endNs === undefined ? Math.min(1, (2 * seenNs) / aim.endNs) : 1;
  return aim.first || aim.draw() < SHARES.anchored * share ? drawCall(aim, sites, when) : drawTime(aim);
}

/** Any order of magnitude, or one of the longest, or close to a timeout that the program really uses. */
export function drawSpan({ draw, profile }: Aim, longestNs: number): number {
  const timeoutsNs = profile.timeoutsNs.filter((timeoutNs) => timeoutNs / 2 < longestNs);
  const style = drawInteger(draw, timeoutsNs.length > 0 ? 3 : 2);
  if (style === 2) return Math.min(longestNs, drawOne(draw, timeoutsNs) * drawMagnitude(draw, 0.5, 3));
  return drawMagnitude(draw, Math.min(style === 0 ? SHORTEST_NS : longestNs / 30, longestNs), longestNs);
}

export function drawDuration(aim: Aim, { atNs }: Spot): number {
  const usualNs = Math.max(NS_PER_MINUTE, (aim.endNs - aim.startNs) / 20);
  return drawSpan(aim, Math.max(1, Math.min(aim.untilNs - atNs, aim.draw() < SHARES.usual ? usualNs : Infinity)));
}

/** A fault that is in force for a while, from just before one of these calls. */
export function drawWindow(aim: Aim, sites: Site[], action: Action): DrawnFault {
  const spot = drawSpot(aim, sites, 'before');
  return { spot, action, forNs: drawDuration(aim, spot) };
}
