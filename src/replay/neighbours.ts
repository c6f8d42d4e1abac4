// The schedules around a stored failure. An edit moves calls and changes what a seed draws, so the stored schedule
// alone can miss a bug that is still there.
import { ifDefined } from '../base/defined.ts';
import { countBelow } from '../base/numbers.ts';
import { isOpening, withinBounds } from '../faults/chaos-kinds.ts';
import { nodesOf } from '../faults/describe.ts';
import { faultOf } from '../faults/kinds/index.ts';
import { anchorAt, type Site } from '../faults/sites/sites.ts';
import { suits } from '../faults/sites/suits.ts';
import type { StoredRun } from '../folder/stored.ts';
import { Launcher } from '../record/launcher.ts';
import { observeCalls, type Observed } from '../record/rehearse.ts';
import { reseedAt, reseedTimeNs, sharedBootSeed } from '../run/schedule.ts';
import { defaultChaosUntilNs } from '../spec/defaults.ts';
import type { Anchor, EventSpec, Schedule } from '../spec/scenario.ts';
import { earlier, later, MINUTE, NEVER, SECOND } from '../timeline/time.ts';

/** How many runs a sweep may have: more for a program whose runs make few calls. */
const SWEEP = { least: 24, most: 64, calls: 1_000_000, callsToStart: 8000 };
/** A clock read that matters lies among dozens that do not: near the stored one, and again in each turn of the loop. */
const CLOCK_READS = { near: 32, inARow: 64 };
/** Shrinking leaves a fault just long enough for its own moment, which at another may be too short. */
const STRETCH = { times: 30n, leastNs: 5n * SECOND, mostNs: MINUTE };
const MOST_SITES = 100;
/** The nearest occurrences are tried under the stored seed too, which keeps a rare fate such as a torn write. */
const UNDER_STORED_SEED = 6;
const MOST_FAULTS_MOVED = 3;

/** One place to put a fault. */
interface Landing {
  trigger: { on: Anchor };
  atNs: number;
}

export interface StoredFault {
  event: EventSpec;
  firedNs: bigint;
}

/** What is tried for one fault, for people. */
export interface Sweep {
  event: EventSpec;
  occurrences: number;
  occurrencesTried: number;
  otherSites: number;
}

export interface Neighbourhood {
  sweeps: Sweep[];
  /** With a fault at its own site, and at another. The nearest come first. */
  near: Schedule[];
  far: Schedule[];
  /** Where a new seed can take over from a shared boot. */
  bootPointNs: bigint;
}

/** Far from any seed that a hunt has tried. */
export const newSeed = ({ seed }: Schedule, number: number) =>
  BigInt.asUintN(64, sharedBootSeed(seed) + (1n << 40n) + BigInt(number));

/** The same faults under another seed. Without `pointNs`, it has a boot of its own. */
export function underSeed(schedule: Schedule, seed: bigint, pointNs?: bigint, bootSeed = schedule.bootSeed): Schedule {
  const events = schedule.events.filter(({ action }) => action.type !== 'reseed');
  if (!pointNs || events.some((event) => isOpening(event) && 'atNs' in event.trigger && event.trigger.atNs < pointNs)) {
    return { ...schedule, seed, bootSeed: seed, events };
  }
  return { ...schedule, seed, bootSeed, events: [reseedAt(pointNs), ...events] };
}

/** Takes from each list in turn. */
function interleave<Item>(lists: Item[][]): Item[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

const around = (centre: number, count: number) =>
  Array.from({ length: count }, (_, step) => centre + (step % 2 ? (step + 1) / 2 : -step / 2));

/** Those at the same count and the same time first, then the ends and an even spread. */
function nearestFirst(count: number, centres: number[], most: number): number[] {
  const spread = Array.from({ length: Math.ceil(most / 4) }, (_, step) => Math.floor((4 * step * count) / most));
  const near = interleave(centres.map((centre) => around(Math.min(centre, count - 1), 2 * most)));
  const exists = (index: number) => index >= 0 && index < count;
  const closest = [...new Set(near.filter(exists))];
  return [...new Set([...closest.slice(0, (3 * most) / 4), count - 1, ...spread, ...closest])]
    .filter(exists)
    .slice(0, most);
}

function occurrencesToTry({ filter, timesNs }: Site, centres: number[], most: number): number[] {
  if (filter.call !== 'clock') return nearestFirst(timesNs.length, centres, most);
  const midway = countBelow(timesNs, (timesNs.at(-1) ?? 0) / 2);
  const inARow = around(midway, CLOCK_READS.inARow).filter((index) => index in timesNs);
  return [...new Set(interleave([inARow, nearestFirst(timesNs.length, centres, CLOCK_READS.near)]))];
}

function stretched({ forNs, drawn }: EventSpec): bigint | undefined {
  if (forNs === undefined || !drawn) return forNs;
  return later(forNs, earlier(later(forNs * STRETCH.times, STRETCH.leastNs), STRETCH.mostNs));
}

function landingsAt(site: Site, indices: number[], when: Anchor['when']): Landing[] {
  return indices.map((index) => ({ trigger: anchorAt(site, index, when), atNs: site.timesNs[index]! }));
}

/** Faults stay within what the scenario allowed, or a fault that nothing has time to recover from would fail a sound fix. */
function latestNs({ schedule, manifest }: StoredRun, { event, firedNs }: StoredFault): bigint {
  const chaosEndNs = event.drawn && (event.untilNs ?? ifDefined(manifest.origin?.chaos?.until_ns, BigInt));
  if (chaosEndNs) return chaosEndNs;
  const healings = schedule.events.flatMap(({ trigger, action }) =>
    'atNs' in trigger && trigger.atNs > firedNs && faultOf(action).benign ? trigger.atNs : [],
  );
  const halfNs = later(defaultChaosUntilNs(schedule.untilNs), firedNs + 1n);
  return [...healings, event.untilNs ?? NEVER, halfNs].reduce(earlier, 2n * firedNs + SECOND);
}

function ownSite({ log, profile }: Observed, { trigger }: EventSpec): Site | undefined {
  if ('atNs' in trigger) return undefined;
  const { node, call } = trigger.on;
  if (call === 'clock') return profile.sites.find((site) => site.node === node && site.filter.call === call);
  return { node, filter: trigger.on, timesNs: log.matching(node, trigger.on).map(({ atNs }) => atNs) };
}

function planSweep({ event, firedNs }: StoredFault, observed: Observed, endNs: number) {
  const { trigger, drawn } = event;
  const anchor = 'on' in trigger ? trigger.on : undefined;
  const inTime = (site: Site) => ({ ...site, timesNs: site.timesNs.slice(0, countBelow(site.timesNs, endNs)) });
  const indexAt = (site: Site) => countBelow(site.timesNs, Number(firedNs));
  const size = Math.round(
    Math.max(SWEEP.least, Math.min(SWEEP.most, SWEEP.calls / (observed.profile.callCount + SWEEP.callsToStart))),
  );

  const site = ifDefined(ownSite(observed, event), inTime);
  const own =
    site && anchor
      ? landingsAt(site, occurrencesToTry(site, [anchor.nth - 1, indexAt(site)], 2 * size), anchor.when)
      : [];

  const nodes = anchor ? [anchor.node] : nodesOf(event);
  const gapNs = (other: Site) =>
    Math.min(...around(indexAt(other), 3).map((at) => Math.abs((other.timesNs[at] ?? Infinity) - Number(firedNs))));
  // A fault that the user tied to a call means that call.
  const others = (drawn || !anchor ? observed.profile.sites : [])
    .filter((other) => suits(event, other) && (nodes?.includes(other.node) ?? true))
    .map(inTime)
    .filter(({ timesNs }) => timesNs.length > 0)
    .sort((a, b) => gapNs(a) - gapNs(b))
    .slice(0, drawn ? MOST_SITES : SWEEP.least / 2);
  const both: Anchor['when'][] = anchor?.when === 'before' ? ['before', 'after'] : ['after', 'before'];
  const sides = faultOf(event.action).isOfCall ? both.slice(0, 1) : both;
  const elsewhere = interleave(
    others.map((other) => {
      const near = nearestFirst(other.timesNs.length, [indexAt(other)], drawn ? SWEEP.least : 1);
      return interleave(sides.map((when) => landingsAt(other, near, when)));
    }),
  );
  // Where its own site is no more, the bug may have moved to any other.
  const elsewhereCount = Math.max(others.length, own.length > 0 ? size / 2 : size);
  const sweep = {
    event,
    occurrences: site?.timesNs.length ?? 0,
    occurrencesTried: own.length,
    otherSites: others.length,
  };
  const alike = elsewhere.find(({ trigger }) => trigger.on.call === anchor?.call) ?? elsewhere[0];
  const isStranded = anchor !== undefined && anchor.nth > sweep.occurrences;
  return {
    sweep,
    own,
    home: isStranded ? (own[0] ?? alike) : undefined,
    elsewhere: repeated(elsewhere, elsewhereCount).slice(0, elsewhereCount),
  };
}

/** What a fault does is drawn too, so a short list is gone through again, under further seeds. */
function repeated<Item>(items: Item[], leastCount: number): Item[] {
  const count = items.length === 0 ? 0 : Math.max(items.length, Math.round(leastCount));
  return Array.from({ length: count }, (_, at) => items[at % items.length]!);
}

function moved(schedule: Schedule, id: string, change: Partial<EventSpec>): Schedule {
  return { ...schedule, events: schedule.events.map((event) => (event.id === id ? { ...event, ...change } : event)) };
}

/** Moves each fault in turn to every occurrence of its site in today's code, and then to the node's other sites. */
export async function neighbourhoodOf(
  stored: StoredRun,
  faults: StoredFault[],
  launcher: Launcher,
): Promise<Neighbourhood> {
  const { manifest } = stored;
  let { schedule } = stored;
  let bootPointNs = reseedTimeNs(schedule);
  let warmPointNs = NEVER;
  const plans = [];
  for (const fault of faults.slice(-MOST_FAULTS_MOVED)) {
    const { id, drawn, untilNs } = fault.event;
    const endNs = latestNs(stored, fault);
    // The earlier faults stay, since this one may have landed in the recovery from them.
    const dropped = faults.slice(faults.indexOf(fault)).map(({ event }) => event.id);
    const events = schedule.events.filter((event) => !dropped.includes(event.id));
    const observed = await observeCalls(launcher, { ...schedule, events }, endNs);
    bootPointNs ??= BigInt(observed.profile.bootEndNs);
    warmPointNs = [BigInt(observed.profile.warmEndNs), observed.firstFiringNs ?? NEVER].reduce(earlier, warmPointNs);
    const plan = planSweep(fault, observed, Number(endNs));
    plans.push({ ...plan, fault, untilNs: drawn && manifest.origin?.chaos ? endNs : untilNs });
    // One whose call is no longer made needs another, or moving the rest would show nothing.
    if (plan.home) schedule = moved(schedule, id, { trigger: plan.home.trigger });
  }

  const pointNs = bootPointNs ?? 0n;
  let seeds = 0;
  const variants = plans.map(({ fault, untilNs, own, elsewhere }) => {
    const { event } = fault;
    const at = ({ trigger }: Landing, forNs = event.forNs) =>
      moved(schedule, event.id, withinBounds({ ...event, trigger, forNs, untilNs }, manifest.origin?.chaos?.at_most));
    const reseeded = (landing: Landing, position: number) => {
      const isStretched = untilNs !== undefined && (landing.trigger.on.call === 'clock' || position % 3 !== 1);
      const firstNs = Math.min(landing.atNs, fault === faults[0] ? Infinity : Number(faults[0]!.firedNs));
      return underSeed(
        at(landing, isStretched ? stretched(event) : undefined),
        newSeed(schedule, ++seeds),
        [later(pointNs, warmPointNs), pointNs].find((atNs) => atNs < firstNs),
      );
    };
    const near = interleave([
      own.slice(0, UNDER_STORED_SEED).map((landing) => at(landing)),
      repeated(own, SWEEP.least / 2).map(reseeded),
    ]);
    return { near, far: elsewhere.map(reseeded) };
  });
  return {
    sweeps: plans.map(({ sweep }) => sweep),
    near: interleave(variants.map(({ near }) => near)),
    far: interleave(variants.map(({ far }) => far)),
    bootPointNs: pointNs,
  };
}
