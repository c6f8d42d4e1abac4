// While a quorum is up and connected, the newest marker that any node reports advances within a bound.
import type { Round } from '../../types/checks.d.ts';
import type { LivenessSpec } from '../spec/checks.ts';
import { roughDuration } from '../spec/duration.ts';
import { later } from '../timeline/time.ts';
import type { Failure } from './failure.ts';
import { describeMarker, isAhead, type Marker, markerOf, newestMarker } from './marker.ts';
import { quorumAround } from './quorum.ts';

export interface Liveness {
  spec: LivenessSpec;
  frontier?: Marker;
  /** Since when progress has been due. Absent before genesis and while there is no quorum. */
  dueSinceNs?: bigint;
  hasAdvanced: boolean;
  /** The longest wait that progress has ended. */
  longestWaitNs: bigint;
  /** Nothing has advanced since the quorum was last lost. */
  owesRecovery: boolean;
  /** The present stall has been reported. */
  isStalled: boolean;
}

export function createLiveness(spec: LivenessSpec): Liveness {
  return { spec, hasAdvanced: false, longestWaitNs: 0n, owesRecovery: false, isStalled: false };
}

export function judgeLiveness(liveness: Liveness, round: Round): Failure[] {
  const { spec, frontier } = liveness;
  const newest = newestMarker(round.nodes.map(({ sample }) => markerOf(sample, spec.progress)));
  if (newest && (!frontier || isAhead(newest, frontier))) {
    liveness.frontier = newest;
    liveness.hasAdvanced ||= frontier !== undefined;
    liveness.longestWaitNs = later(liveness.longestWaitNs, round.atNs - (liveness.dueSinceNs ?? round.atNs));
    liveness.isStalled = liveness.owesRecovery = false;
    liveness.dueSinceNs = undefined;
  }
  if (round.atNs < spec.genesisNs || !round.nodes.some((node) => quorumAround(node, round, spec.quorum))) {
    liveness.owesRecovery ||= liveness.dueSinceNs !== undefined;
    liveness.dueSinceNs = undefined;
    return [];
  }

  liveness.dueSinceNs ??= round.atNs;
  const stalledNs = round.atNs - liveness.dueSinceNs;
  // Without any marker the likely cause is a wrong pointer or port, which is no finding about the cluster.
  if (stalledNs <= spec.withinNs || liveness.isStalled || !liveness.frontier) return [];
  liveness.isStalled = true;
  const stuck = `${spec.progress.join(', ')} stayed at ${describeMarker(liveness.frontier)}`;
  const message = `${stuck} for ${roughDuration(stalledNs)} while a quorum was up and connected`;
  return [
    { check: 'liveness', atNs: round.atNs, message, gist: 'no progress', nodes: round.nodes.map(({ name }) => name) },
  ];
}

export function livenessLacks(liveness: Liveness, endNs: bigint): string | undefined {
  const { spec, frontier, hasAdvanced, isStalled, dueSinceNs = endNs } = liveness;
  const within = roughDuration(spec.withinNs);
  if (!frontier) return `no sample had a number at ${spec.progress.join(' and ')}`;
  if (isStalled) return undefined;
  if (!hasAdvanced) return `nothing advanced, but no quorum lasted ${within} either`;
  // A run ends in some wait for progress. That is no stall if the cluster has come out of such waits before.
  const waitNs = endNs - dueSinceNs;
  const isOpen = waitNs > 2n * liveness.longestWaitNs || (liveness.owesRecovery && waitNs > 0n);
  return isOpen
    ? `nothing advanced after ${roughDuration(dueSinceNs)}, but the run ended before the bound of ${within}; raise "until"`
    : undefined;
}
