// What a fault-free rehearsal shows about where faults are worth putting.
import { resolve } from 'node:path';
import { isInside } from '../base/paths.ts';
import { NAME_SERVER } from '../net/dns.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { CallLog, LoggedCall } from './call-log.ts';
import type { Computation } from './computations.ts';
import { isLoading } from './families.ts';
import { sitesSeenIn } from './sites/aftermath.ts';
import { DISK_CHANGES, isObserved, type Site, sitesIn } from './sites/sites.ts';

const LONG_WAIT_MS = 10;

const WARM_UP_SHARE = 0.2;
const WARM_UP_ACTIONS = 8;

export interface Profile {
  /** When the servers listened, and the workload then first did something that a fault could disturb. */
  bootEndNs: number;
  /** When it had done its first few requests or saves, which load and compile most of the code that it needs. */
  warmEndNs: number;
  /** Whether those two are a test runner's, so that no test has begun by then. */
  isRunner: boolean;
  /** When the rehearsal ended by itself, if it did. */
  endNs: number | undefined;
  sites: Site[];
  /** What a run costs, in a measure that is the same on every machine. The others count only files and sockets. */
  callCount: number;
  bootCallCount: number;
  laterCallCount: number;
  timeoutsNs: number[];
  /** All that it showed: the keys of its calls' sites, and the log's signs. */
  signs: string[];
  computations: Computation[];
  /** The time zones that nodes are given, and those that the program's own files name. */
  zones: { set: string[]; named: string[] };
}

export const isAction = (call: LoggedCall) =>
  DISK_CHANGES.includes(call.family) ||
  call.family === 'job' ||
  (call.isPooled === true && !isLoading(call)) ||
  (call.ports !== undefined && call.family !== 'close' && !isObserved(call));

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

const TEST_FILE = /[./_-](test|spec)s?\.[cm]?[jt]sx?$|\/(tests?|specs?|__tests__)\/.*\.[cm]?[jt]sx?$/;

/**
 * A test runner has booted when it opens a test, and is warm when it has opened one for the last time: it may scan
 * them all before it loads most of itself. To show a failure, it opens the test again.
 */
function runnerPoints({ nodes }: Scenario, calls: LoggedCall[], hasPassed: boolean) {
  const opens = calls.filter(({ node, family, paths: [path = ''] = [], cwd }) => {
    if (family !== 'open' || !isInside(path, cwd) || path.includes('/node_modules/')) return false;
    return (
      TEST_FILE.test(path.slice(cwd.length)) &&
      !nodes[node]?.args.slice(0, 1).some((script) => resolve(cwd, script) === path)
    );
  });
  if (!opens[0]) return undefined;
  const lastOpensNs = new Map(opens.map(({ paths, atNs }) => [paths![0], atNs]));
  return { bootEndNs: opens[0].atNs, warmEndNs: hasPassed ? Math.min(...lastOpensNs.values()) : opens[0].atNs };
}

export function buildProfile(
  scenario: Scenario,
  log: CallLog,
  lastNs: bigint,
  end: 'passed' | 'failed' | undefined,
): Profile {
  const drives = drivesIn(scenario);
  // Until then a workload only waits for set-up. A node that first listens late in the run is doing something else.
  const listenedNs = [...log.listenedNs].flatMap(([node, atNs]) => (scenario.nodes[node]?.workload ? [] : atNs));
  const servedNs = Math.max(0, ...listenedNs.filter((atNs) => atNs < Number(lastNs) / 2));
  const isServed = (entry: { node: number; atNs: number }) => drives(entry) && entry.atNs >= servedNs;
  const calls = log.calls.filter(isServed);
  const usualEndNs = Math.max(servedNs, endOfBoot(calls, log.waits.filter(isServed)));
  const runner = runnerPoints(scenario, calls, end === 'passed');
  const bootEndNs = runner?.bootEndNs ?? usualEndNs;
  // A wait is what is left of a timer, so round it, and keep each value once to give rare long ones their share.
  const timeoutsMs = new Set(log.waits.map(({ timeoutMs }) => Number(timeoutMs.toPrecision(2))));
  return {
    bootEndNs,
    warmEndNs: runner ? Math.max(bootEndNs, runner.warmEndNs) : endOfWarmUp(calls, bootEndNs, Number(lastNs)),
    isRunner: runner !== undefined,
    endNs: end && Number(lastNs),
    signs: [...sitesSeenIn(log), ...log.signs.keys()],
    computations: log.computations,
    zones: { set: [], named: [] },
    sites: sitesIn(log),
    callCount: log.callCount,
    bootCallCount: log.calls.filter(({ atNs }) => atNs <= bootEndNs).length,
    laterCallCount: log.calls.filter(({ atNs }) => atNs > bootEndNs).length,
    timeoutsNs: [...timeoutsMs].map((timeoutMs) => timeoutMs * 1e6),
  };
}
