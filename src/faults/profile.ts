// What a fault-free rehearsal shows about where faults are worth putting.
import { NAME_SERVER } from '../net/dns.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { CallLog, LoggedCall } from './call-log.ts';
import { DISK_CHANGES, type Site, sitesIn } from './sites/sites.ts';

const LONG_WAIT_MS = 10;

const WARM_UP_SHARE = 0.2;
const WARM_UP_ACTIONS = 8;

export interface Profile {
  /** When the workload first did something that a fault could disturb. */
  bootEndNs: number;
  /** When it had done its first few requests or saves, which load and compile most of the code that it needs. */
  warmEndNs: number;
  /** When the rehearsal ended by itself, if it did. */
  endNs: number | undefined;
  sites: Site[];
  /** What a run costs, in a measure that is the same on every machine. The second counts only files and sockets. */
  callCount: number;
  bootCallCount: number;
  timeoutsNs: number[];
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
    sites: sitesIn(log),
    callCount: log.callCount,
    bootCallCount: log.calls.filter(({ atNs }) => atNs <= bootEndNs).length,
    timeoutsNs: [...timeoutsMs].map((timeoutMs) => timeoutMs * 1e6),
  };
}
