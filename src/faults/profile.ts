// What a fault-free rehearsal shows about where faults are worth putting.
import { NAME_SERVER } from '../net/dns.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { CallLog, LoggedCall } from './call-log.ts';
import { DISK_CHANGES, isObserved, type Site, sitesIn } from './sites/sites.ts';

const LONG_WAIT_MS = 10;

const WARM_UP_SHARE = 0.2;
const WARM_UP_ACTIONS = 8;

export interface Profile {
  /** When the servers listened, and the workload then first did something that a fault could disturb. */
  bootEndNs: number;
  /** When it had done its first few requests or saves, which load and compile most of the code that it needs. */
  warmEndNs: number;
  /** When the rehearsal ended by itself, if it did. */
  endNs: number | undefined;
  sites: Site[];
  /** What a run costs, in a measure that is the same on every machine. The others count only files and sockets. */
  callCount: number;
  bootCallCount: number;
  laterCallCount: number;
  timeoutsNs: number[];
}

export const isAction = (call: LoggedCall) =>
  DISK_CHANGES.includes(call.family) || (call.ports !== undefined && call.family !== 'close' && !isObserved(call));

export const isLongWait = ({ timeoutMs }: CallLog['waits'][number]) => timeoutMs >= LONG_WAIT_MS;

/** Without a workload, every node drives the run. */
export function drivesIn({ nodes }: Scenario) {
  const hasWorkload = nodes.some(({ workload }) => workload);
  return ({ node }: { node: number }) => !hasWorkload || nodes[node]?.workload === true;
}

function endOfBoot(calls: LoggedCall[], waits: CallLog['waits']): number {
  const firstAction = calls.find(isAction);
  const firstWait = waits.find(isLongWait);
  // A program that sleeps before it first acts has booted by then, and faults should reach that sleep too.
  return Math.min(firstAction?.atNs ?? firstWait?.atNs ?? 0, (firstWait?.atNs ?? Infinity) + LONG_WAIT_MS * 1e6);
}

function endOfWarmUp(calls: LoggedCall[], bootEndNs: number, lastNs: number): number {
  const isRequest = ({ family, ports }: LoggedCall) => family === 'send' && ports && !ports.includes(NAME_SERVER.port);
  const actions = calls.filter((call) => (isRequest(call) && !isObserved(call)) || DISK_CHANGES.includes(call.family));
  const count = Math.min(Math.floor(actions.length * WARM_UP_SHARE), WARM_UP_ACTIONS);
  const early = actions
    .slice(0, count + 1)
    .filter(({ atNs }) => atNs - bootEndNs < (lastNs - bootEndNs) * 2 * WARM_UP_SHARE);
  return Math.max(bootEndNs, early.at(-1)?.atNs ?? 0);
}

export function buildProfile(scenario: Scenario, log: CallLog, lastNs: bigint, ended: boolean): Profile {
  const drives = drivesIn(scenario);
  // Until then a workload only waits for set-up. A node that first listens late in the run is doing something else.
  const listenedNs = [...log.listenedNs].flatMap(([node, atNs]) => (scenario.nodes[node]?.workload ? [] : atNs));
  const servedNs = Math.max(0, ...listenedNs.filter((atNs) => atNs < Number(lastNs) / 2));
  const isServed = (entry: { node: number; atNs: number }) => drives(entry) && entry.atNs >= servedNs;
  const calls = log.calls.filter(isServed);
  const bootEndNs = Math.max(servedNs, endOfBoot(calls, log.waits.filter(isServed)));
  // A wait is what is left of a timer, so round it, and keep each value once to give rare long ones their share.
  const timeoutsMs = new Set(log.waits.map(({ timeoutMs }) => Number(timeoutMs.toPrecision(2))));
  return {
    bootEndNs,
    warmEndNs: endOfWarmUp(calls, bootEndNs, Number(lastNs)),
    endNs: ended ? Number(lastNs) : undefined,
    sites: sitesIn(log),
    callCount: log.callCount,
    bootCallCount: log.calls.filter(({ atNs }) => atNs <= bootEndNs).length,
    laterCallCount: log.calls.filter(({ atNs }) => atNs > bootEndNs).length,
    timeoutsNs: [...timeoutsMs].map((timeoutMs) => timeoutMs * 1e6),
  };
}
