// Connections or requests are retried with no pause, or multiply.
import { type Attempts, type Streak } from '../net/tcp/attempts.ts';
import type { Run } from '../run/run.ts';
import { roughDuration } from '../spec/duration.ts';
import { NEVER, SECOND } from '../timeline/time.ts';
import type { World } from '../world.ts';
import { type Alarm, faultsIn, isNode, livingIn } from './alarm.ts';

/** A loop over a long list fails fast too, and a workload is such a loop. */
const HASTY = { many: 1024, manyForWorkload: 4096, some: 200, someForNs: 10n * SECOND };
/** Up to this many attempts for each request that it was sent, a node only passes its load on. */
const PASSED_ON = 8;
const LEAST_RECONNECTS = 3;
const MULTIPLIED = { times: 3, leastMore: 10 };
export const QUIET_WINDOW_NS = 10n * SECOND;

export const routeOf = ({ from, to, port }: Attempts) => `${from.name} to ${to.name}${port ? `:${port}` : ''}`;

/** A steady rate takes twice as long for each doubling of the count, and one that doubles takes the same. */
function isMultiplying({ stepsNs }: Streak): boolean {
  const [first, second, third, fourth] = [8, 4, 2, 1].map((part) =>
    Number(stepsNs[Math.floor(stepsNs.length / part) - 1]),
  );
  const gapsNs = [second! - first!, third! - second!, fourth! - third!];
  return gapsNs.every((gapNs, at) => gapNs > 5e6 && gapNs <= 1.15 * (gapsNs[at - 1] ?? gapNs));
}

export function judgeStreak(world: World, attempts: Attempts): Alarm | undefined {
  const { from, streak } = attempts;
  const node = world.nodes[from.node];
  if (!node || !streak || streak.failures < PASSED_ON * (from.requestsHeard - streak.heardBefore)) return undefined;
  const { hasty, hastySinceNs, lastNs, failures, startNs, isRefusal } = streak;
  const isLong = hasty >= HASTY.some && lastNs - hastySinceNs >= HASTY.someForNs;
  const isHasty = node.spec.workload ? hasty >= HASTY.manyForWorkload : hasty >= HASTY.many || isLong;
  if (!isHasty && !isMultiplying(streak)) return undefined;
  const what = `${isRefusal ? 'requests' : 'connections'} from ${routeOf(attempts)}`;
  const how = isHasty ? 'are retried with no pause' : 'multiply as they fail';
  const [count, sinceNs] = isHasty ? [hasty, hastySinceNs] : [failures, startNs];
  return {
    check: 'retry_storm',
    node,
    message: `${what} ${how}`,
    gist: `${routeOf(attempts)} ${how}`,
    sinceNs: startNs,
    details: [`${count} have failed in the ${roughDuration(lastNs - sinceNs)} since ${roughDuration(sinceNs)}`],
    suspect: { node: node.index, pid: 0, atNs: lastNs, port: attempts.port, doing: 'retrying' },
  };
}

const allAttempts = ({ network }: World) => network.hosts.flatMap(({ attempts }) => [...attempts.values()]);

export function requestCounts(world: World): Map<string, number> {
  return new Map(allAttempts(world).map((attempts) => [routeOf(attempts), attempts.requests]));
}

/** A timer or a listener that each reconnection adds shows as more requests once all is quiet. */
export function reconnectedRoutes(run: Run): Attempts[] {
  const { world } = run.state;
  const firstNs = faultsIn(run)[0]?.atNs ?? NEVER;
  return allAttempts(world).filter(({ from, connects, lastConnectNs }) => {
    const node = world.nodes[from.node];
    return (
      node &&
      !node.spec.workload &&
      livingIn(node).some(isNode) &&
      connects >= LEAST_RECONNECTS &&
      lastConnectNs > firstNs
    );
  });
}

export function judgeQuietRate({ nodes }: World, attempts: Attempts, count: number, usual: number): Alarm | undefined {
  if (usual === 0 || count < MULTIPLIED.times * usual || count < usual + MULTIPLIED.leastMore) return undefined;
  const how = `requests from ${routeOf(attempts)} have multiplied`;
  return {
    check: 'retry_storm',
    node: nodes[attempts.from.node]!,
    message: how,
    gist: how,
    sinceNs: attempts.lastConnectNs,
    details: [
      `it sends ${count} in ${roughDuration(QUIET_WINDOW_NS)} of quiet after ${attempts.connects} connects, and ${usual} without faults`,
    ],
  };
}
