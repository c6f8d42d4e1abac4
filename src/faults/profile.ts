// What a fault-free rehearsal shows about where faults are worth putting.
import { dirname } from 'node:path';
import { NAME_SERVER } from '../net/dns.ts';
import { FIRST_EPHEMERAL_PORT } from '../net/ports.ts';
import type { CallFamily, Scenario } from '../spec/scenario.ts';
import type { CallLog, LoggedCall } from './call-log.ts';
import type { CallFilter } from './families.ts';

export const DISK_CHANGES: CallFamily[] = ['write', 'fsync', 'rename', 'unlink', 'mkdir', 'rmdir'];
export const NETWORK_CALLS: CallFamily[] = ['connect', 'accept', 'send', 'recv'];
const LONG_WAIT_MS = 10;
const SITE_LIMIT = 200;
const CLOCK_READ_LIMIT = 1e6;
const WARM_UP_SHARE = 0.2;
const WARM_UP_ACTIONS = 8;

/** One kind of call that a node makes, such as its renames in one folder. */
export interface Site {
  node: number;
  filter: CallFilter;
  /** When each of them came, boot included. */
  timesNs: number[];
}

export interface Profile {
  /** When the workload first did something that a fault could disturb. */
  bootEndNs: number;
  /** When it had done its first few requests or saves, which load and compile most of the code that it needs. */
  warmEndNs: number;
  /** When the rehearsal ended by itself, if it did. */
  endNs: number | undefined;
  sites: Site[];
  timeoutsNs: number[];
}

function filterOf({ family, paths, ports }: LoggedCall): CallFilter {
  // Names of temporary files and ephemeral ports differ from seed to seed.
  if (paths) return { call: family, path: dirname(paths[0]!) };
  return { call: family, port: ports?.find((port) => port > 0 && port < FIRST_EPHEMERAL_PORT) };
}

function callSites(log: CallLog): Site[] {
  const changes = log.calls.filter((call) => DISK_CHANGES.includes(call.family));
  const changedFolders = new Set(changes.map((call) => filterOf(call).path));
  const sites = new Map<string, Omit<Site, 'timesNs'>>();
  for (const call of log.calls) {
    const filter = filterOf(call);
    // No link fault touches the name server, so one that lands on a look-up may never fire.
    if (filter.port === NAME_SERVER.port) continue;
    // Loading modules is most of what a program does with files, and is of no interest.
    const ofInterest = filter.path === undefined || (filter.path !== '/' && changedFolders.has(filter.path));
    if (ofInterest) sites.set(`${call.node} ${filter.call} ${filter.path} ${filter.port}`, { node: call.node, filter });
  }
  return [...sites.values()]
    .slice(-SITE_LIMIT)
    .map((site) => ({ ...site, timesNs: log.matching(site.node, site.filter).map((call) => call.atNs) }));
}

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

function endOfBoot(calls: LoggedCall[], waits: CallLog['waits']): number {
  const firstAction = calls.find(
    (call) => DISK_CHANGES.includes(call.family) || (call.ports && call.family !== 'close'),
  );
  const firstWait = waits.find((wait) => wait.timeoutMs >= LONG_WAIT_MS);
  // A program that sleeps before it first acts has booted by then, and faults should reach that sleep too.
  return Math.min(firstAction?.atNs ?? firstWait?.atNs ?? 0, (firstWait?.atNs ?? Infinity) + LONG_WAIT_MS * 1e6);
}

function endOfWarmUp(calls: LoggedCall[], bootEndNs: number, lastNs: number): number {
  const isRequest = ({ family, ports }: LoggedCall) => family === 'send' && ports && !ports.includes(NAME_SERVER.port);
  const actions = calls.filter((call) => isRequest(call) || DISK_CHANGES.includes(call.family));
  const count = Math.min(Math.floor(actions.length * WARM_UP_SHARE), WARM_UP_ACTIONS);
  const early = actions
    .slice(0, count + 1)
    .filter(({ atNs }) => atNs - bootEndNs < (lastNs - bootEndNs) * 2 * WARM_UP_SHARE);
  return Math.max(bootEndNs, early.at(-1)?.atNs ?? 0);
}

export function buildProfile(scenario: Scenario, log: CallLog, lastNs: bigint, ended: boolean): Profile {
  const hasWorkload = scenario.nodes.some((node) => node.workload);
  const drives = ({ node }: { node: number }) => scenario.nodes[node]!.workload || !hasWorkload;
  const calls = log.calls.filter(drives);
  const bootEndNs = endOfBoot(calls, log.waits.filter(drives));
  // A wait is what is left of a timer, so round it, and keep each value once to give rare long ones their share.
  const timeoutsMs = new Set(log.waits.map(({ timeoutMs }) => Number(timeoutMs.toPrecision(2))));
  return {
    bootEndNs,
    warmEndNs: endOfWarmUp(calls, bootEndNs, Number(lastNs)),
    endNs: ended ? Number(lastNs) : undefined,
    sites: [...callSites(log), ...clockSites(log)],
    timeoutsNs: [...timeoutsMs].map((timeoutMs) => timeoutMs * 1e6),
  };
}
