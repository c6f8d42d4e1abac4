// A site names a call by what it does, and not by how many came before it, so it outlasts an edit elsewhere.
import { defined } from '../../base/defined.ts';
import { NAME_SERVER } from '../../net/dns.ts';
import { FIRST_EPHEMERAL_PORT } from '../../net/ports.ts';
import type { Anchor, CallFamily } from '../../spec/scenario.ts';
import type { CallLog, LoggedCall } from '../call-log.ts';
import { type CallFilter, fileShape, isLoading } from '../families.ts';
import { fitsShape, generalise } from './mask.ts';

export const DISK_CHANGES: CallFamily[] = ['write', 'fsync', 'rename', 'unlink', 'mkdir', 'rmdir'];
export const NETWORK_CALLS: CallFamily[] = ['connect', 'accept', 'send', 'recv'];

const CLOCK_READ_LIMIT = 1e6;

/** One thing that a node does, such as renaming `state.json.new` or sending `POST /v1/charges` to another. */
export interface Site {
  node: number;
  filter: CallFilter;
  /** When it did, boot included. */
  timesNs: number[];
}

/** The observer's requests come from no node, and are no part of the system under test. */
export const isObserved = ({ role, peer }: LoggedCall) => role === 'server' && peer === undefined;

function callsOfInterest({ calls }: CallLog): LoggedCall[] {
  const changes = calls.filter(({ family, opensToWrite }) => opensToWrite || DISK_CHANGES.includes(family));
  const changed = new Set(changes.flatMap(({ paths = [] }) => paths));
  // No link fault touches the name server, so one that lands on a look-up may never fire.
  return calls
    .filter((call) => !isObserved(call))
    .filter((call) => {
      const { paths, service, family, isPooled } = call;
      if (!paths) return service !== NAME_SERVER.port;
      return changed.has(paths[0]!)
        ? !paths[0]!.startsWith('/dev/')
        : family === 'start' || (isPooled && !isLoading(call));
    });
}

export function placeOf({ family, paths, service = 0, peer, role }: LoggedCall): CallFilter {
  if (paths) return { call: family };
  // An ephemeral port differs from seed to seed.
  return defined({
    call: family,
    port: service > 0 && service < FIRST_EPHEMERAL_PORT ? service : undefined,
    peer,
    role,
  });
}

function callSites(log: CallLog): Site[] {
  const places = new Map<string, { node: number; place: CallFilter; key: 'file' | 'request'; shapes: Set<string> }>();
  for (const call of callsOfInterest(log)) {
    const { node, paths, request, cwd } = call;
    const place = placeOf(call);
    const key = paths ? 'file' : 'request';
    const id = [node, key, place.call, place.port, place.peer, place.role].join();
    if (!places.has(id)) places.set(id, { node, place, key, shapes: new Set() });
    places.get(id)!.shapes.add((paths ? fileShape(paths[0]!, cwd) : request) ?? '');
  }
  return [...places.values()].flatMap(({ node, place, key, shapes }) => {
    // Anchors count every call that fits, so the times must be those of the same calls.
    const timed = log.matching(node, place).map(({ atNs, paths, request, cwd }) => ({
      atNs,
      shape: key === 'file' ? paths && fileShape(paths[0]!, cwd) : request,
    }));
    return [...new Set(generalise([...shapes]).values())].map((pattern) => ({
      node,
      filter: pattern === '' ? place : { ...place, [key]: pattern },
      timesNs: timed.flatMap(({ atNs, shape }) => (pattern === '' || fitsShape(pattern, shape) ? atNs : [])),
    }));
  });
}

/** Nothing tells one clock read from another, so each node's are one site. */
function clockSites(log: CallLog): Site[] {
  return log.clockTicks.flatMap((crossings, node) => {
    const timesNs: number[] = [];
    // A read gets the time of the call before it, so that it is never taken to be later than it is.
    crossings.forEach(({ total }, at) => {
      while (timesNs.length < Math.min(total / 2, CLOCK_READ_LIMIT)) timesNs.push(crossings[at - 1]?.atNs ?? 0);
    });
    return { node, filter: { call: 'clock' }, timesNs };
  });
}

export function sitesIn(log: CallLog): Site[] {
  return [...callSites(log), ...clockSites(log)];
}

/** The site of this one call, with no wildcard. */
export function filterOf(call: LoggedCall): CallFilter {
  const { paths, request, cwd } = call;
  return defined({ ...placeOf(call), file: paths && fileShape(paths[0]!, cwd), request });
}

export function anchorAt({ node, filter }: Site, index: number, when: Anchor['when']): { on: Anchor } {
  return { on: { ...filter, node, nth: index + 1, when } };
}
