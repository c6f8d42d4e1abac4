// What a run did after each of its faults. That is where a search finds recovery code.
import { NAME_SERVER } from '../../net/dns.ts';
import type { Anchor } from '../../spec/scenario.ts';
import type { CallLog, LoggedCall } from '../call-log.ts';
import { type CallFilter, isLoading } from '../families.ts';
import { filterOf, isObserved } from './sites.ts';

/** The first call at one site after a fault. */
export interface Sighting {
  on: Omit<Anchor, 'when'>;
  atNs: number;
}

export interface Aftermath {
  /** The fault's. */
  id: string;
  atNs: number;
  sightings: Sighting[];
  /** What else showed for the first time in the run. */
  signs: { key: string; atNs: number }[];
  /** How many calls on files and sockets the run made from here on. */
  cost: number;
}

const MOST = { faults: 48, sightings: 96 };

export function siteKey(node: number, { call, port, file, peer, role, request }: CallFilter): string {
  return [node, call, port, peer, role, file ?? request].join('|');
}

const isOfInterest = (call: LoggedCall) => !isLoading(call) && !isObserved(call) && call.service !== NAME_SERVER.port;

/** The calls of a boot are shared by all the logs that start from it. */
const keys = new WeakMap<LoggedCall, string | undefined>();

function keyOf(call: LoggedCall): string | undefined {
  if (!keys.has(call)) keys.set(call, isOfInterest(call) ? siteKey(call.node, filterOf(call)) : undefined);
  return keys.get(call);
}

export function sitesSeenIn({ calls }: CallLog): string[] {
  return [...new Set(calls.flatMap((call) => keyOf(call) ?? []))];
}

export function aftermathsIn(log: CallLog, firings: { id: string; atNs: bigint }[]): Aftermath[] {
  const aftermaths = firings
    .slice(0, MOST.faults + 1)
    .map(({ id, atNs }): Aftermath => ({ id, atNs: Number(atNs), sightings: [], signs: [], cost: 0 }));
  const counts = new Map<string, number>();
  const seen = new Set<string>();
  let current = -1;
  log.calls.forEach((call, position) => {
    for (; call.atNs > (aftermaths[current + 1]?.atNs ?? Infinity); seen.clear()) {
      aftermaths[++current]!.cost = log.calls.length - position;
    }
    const key = keyOf(call);
    if (key === undefined) return;
    const nth = (counts.get(key) ?? 0) + 1;
    counts.set(key, nth);
    const sightings = aftermaths[current]?.sightings;
    if (
      !sightings ||
      seen.has(key) ||
      (sightings.length >= MOST.sightings && nth > 1) ||
      sightings.length >= 4 * MOST.sightings
    ) {
      return;
    }
    seen.add(key);
    sightings.push({ on: { ...filterOf(call), node: call.node, nth }, atNs: call.atNs });
  });
  for (const [key, atNs] of log.signs) aftermaths.findLast((each) => each.atNs <= atNs)?.signs.push({ key, atNs });
  return aftermaths.slice(0, MOST.faults);
}
