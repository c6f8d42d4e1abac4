// A restarted node reaches the cluster's frontier within a bound, counted from when it is part of a quorum again.
import type { NodeView, Round } from '../../../types/checks.d.ts';
import { roughDuration } from '../../spec/duration.ts';
import { type Keys, objectOf, optionalKey, requiredKey } from '../../spec/keys.ts';
import { positiveDelay } from '../../spec/notations.ts';
import type { Check, Failure } from '../check.ts';
import { describeMarker, isAhead, type Marker, markerOf, newestMarker } from '../marker.ts';
import { PROGRESS } from '../notations.ts';
import { type Quorum, quorumAround } from '../quorum.ts';

interface RejoinSpec {
  progress: string[];
  withinNs: bigint;
}

interface Rejoin {
  spec: RejoinSpec;
  quorum: Quorum;
  /** For each node, the last boot that needs no more judging. */
  settledBoots: Map<string, number>;
  due: Map<string, { boots: number; sinceNs: bigint }>;
  /** What each node last reported in an earlier round. */
  markers: Map<string, Marker>;
  /** Whether a restarted node has been seen to catch up, or to fail to. */
  hasJudged: boolean;
  /** The restarted nodes that the latest round left undecided. */
  undecided: string[];
}

function judgeRejoin(rejoin: Rejoin, round: Round): Failure[] {
  const restarted = round.nodes.filter(({ name, boots }) => boots > (rejoin.settledBoots.get(name) ?? 1));
  const failures = restarted.flatMap((node) => judgeNode(rejoin, node, round) ?? []);
  rejoin.undecided = restarted.flatMap(({ name, boots }) => (rejoin.settledBoots.get(name) === boots ? [] : name));
  for (const { name, sample } of round.nodes) {
    const marker = markerOf(sample, rejoin.spec.progress);
    if (marker) rejoin.markers.set(name, marker);
  }
  return failures;
}

function rejoinLacks({ spec, markers, hasJudged, undecided }: Rejoin): string | undefined {
  if (markers.size === 0) return `no sample had a number at ${spec.progress.join(' and ')}`;
  if (undecided.length > 0) {
    return `the run ended before ${undecided.join(' and ')} had caught up or used up ${roughDuration(spec.withinNs)}; raise "until"`;
  }
  return hasJudged ? undefined : 'no sampled node restarted; add a crash or a stop, or such chaos';
}

function judgeNode(rejoin: Rejoin, node: NodeView, round: Round): Failure | undefined {
  const { name, boots } = node;
  const group = quorumAround(node, round, rejoin.quorum);
  // The frontier of the round before: on a busy cluster even a healthy node trails the present one.
  const frontier = newestMarker(group?.map((member) => rejoin.markers.get(member.name)) ?? []);
  if (!frontier) {
    rejoin.due.delete(name);
    return undefined;
  }

  let due = rejoin.due.get(name);
  if (due?.boots !== boots) rejoin.due.set(name, (due = { boots, sinceNs: round.atNs }));
  const waitedNs = round.atNs - due.sinceNs;
  const marker = markerOf(node.sample, rejoin.spec.progress);
  const hasRejoined = marker && !isAhead(frontier, marker);
  if (!hasRejoined && waitedNs <= rejoin.spec.withinNs) return undefined;
  rejoin.settledBoots.set(name, boots);
  rejoin.hasJudged = true;
  if (hasRejoined) return undefined;

  const position = marker ? `is at ${describeMarker(marker)}` : 'is not reported';
  const gap = `its ${rejoin.spec.progress.join(', ')} ${position} and the cluster's is at ${describeMarker(frontier)}`;
  const message = `${name} restarted and has not caught up after ${roughDuration(waitedNs)}: ${gap}`;
  return { isStall: true, atNs: round.atNs, message, gist: 'a node has not caught up', nodes: [name] };
}

const KEYS: Keys<RejoinSpec> = {
  progress: PROGRESS,
  withinNs: requiredKey('within', positiveDelay('The longest catch-up')),
};

export const rejoin: Check<RejoinSpec | undefined, Rejoin> = {
  key: optionalKey('rejoin', objectOf(KEYS, 'A restarted node catches up with the others')),
  needs: ({ withinNs }) => ({ stall: { forNs: withinNs, fromNs: 0n } }),
  start(spec, _, { liveness }) {
    const quorum = liveness?.quorum ?? 'majority';
    return {
      spec,
      quorum,
      settledBoots: new Map(),
      due: new Map(),
      markers: new Map(),
      hasJudged: false,
      undecided: [],
    };
  },
  round: judgeRejoin,
  end: (state) => ({ lacks: rejoinLacks(state) }),
};
