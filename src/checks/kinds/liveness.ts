// While a quorum is up and connected, the newest marker that any node reports advances within a bound.
import type { Round } from '../../../types/checks.d.ts';
import { roughDuration } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import { type Keys, keyWithDefault, objectOf, optionalKey, refinedKey, requiredKey } from '../../spec/keys.ts';
import { delay, eitherSchema, positiveDelay, scalar, textSchema, whole } from '../../spec/notations.ts';
import { parseChoice } from '../../spec/values.ts';
import { later } from '../../timeline/time.ts';
import type { Check, Failure } from '../check.ts';
import { describeMarker, isAhead, type Marker, markerOf, newestMarker } from '../marker.ts';
import { PROGRESS } from '../notations.ts';
import { type Quorum, quorumAround } from '../quorum.ts';
import { sample } from './sample.ts';

interface LivenessSpec {
  progress: string[];
  withinNs: bigint;
  quorum: Quorum;
  genesisNs: bigint;
}

interface Liveness {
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

function judgeLiveness(liveness: Liveness, round: Round): Failure[] {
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
  const nodes = round.nodes.map(({ name }) => name);
  return [{ atNs: round.atNs, message, gist: 'no progress', nodes, isStall: true }];
}

function livenessLacks(liveness: Liveness, endNs: bigint): string | undefined {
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

const QUORUM = scalar<Quorum>(
  eitherSchema(textSchema('"majority", "2f+1" or a number'), whole('A number of nodes', 1).schema),
  (written) =>
    /^[1-9]\d*$/.test(written)
      ? Number(written)
      : parseChoice(written.replaceAll(' ', ''), 'quorum', ['majority', '2f+1'] as const),
);

const KEYS: Keys<LivenessSpec> = {
  progress: PROGRESS,
  withinNs: requiredKey('within', positiveDelay('The longest stall')),
  quorum: keyWithDefault('quorum', QUORUM, 'majority'),
  genesisNs: keyWithDefault('genesis', delay('The time before which no progress is expected'), 0n),
};

export const liveness: Check<LivenessSpec | undefined, Liveness> = {
  key: refinedKey(
    optionalKey('liveness', objectOf(KEYS, 'The cluster advances while a quorum is up and connected')),
    (spec, checks, context) => {
      const count = sample.key.read(checks, context)?.nodes.length ?? Infinity;
      if (typeof spec?.quorum !== 'number' || spec.quorum <= count) return spec;
      const written = (checks as Field<{ liveness: { quorum: number } }>).get('liveness').get('quorum');
      return written.fail(`only ${count} nodes are sampled, so there is never a quorum of ${spec.quorum}; lower it`);
    },
  ),
  needs: ({ withinNs, genesisNs }) => ({ stall: { forNs: withinNs, fromNs: genesisNs } }),
  start: (spec) => ({ spec, hasAdvanced: false, longestWaitNs: 0n, owesRecovery: false, isStalled: false }),
  round: judgeLiveness,
  end: (state, { endNs }) => ({ lacks: livenessLacks(state, endNs) }),
};
