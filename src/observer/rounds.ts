// When nodes are sampled. A round asks them all at once, and is judged when the last has answered or timed out.
import { checkRound } from '../checks/checking.ts';
import { needsOf } from '../checks/kinds/index.ts';
import type { SampleSpec } from '../checks/kinds/sample.ts';
import { nodeAt } from '../faults/stage.ts';
import { nextActivityNs } from '../kernel/scheduling/turns.ts';
import { describeWaiting } from '../kernel/waiting.ts';
import type { Run } from '../run/run.ts';
import { roughDuration } from '../spec/duration.ts';
import { earlier, later, NEVER } from '../timeline/time.ts';
import { healthSince, takeBaseline } from './health.ts';
import { endProbe, startProbe } from './probe.ts';
import { type ObserverState, setTimer } from './state.ts';

/** Rounds that pass before a stall's clock starts, and after its bound until it is seen. */
const SPARE_ROUNDS = 3n;

export function openRound(run: Run, observer: ObserverState, sample: SampleSpec): void {
  const { world } = run.state;
  const { nowNs } = world.timeline;
  const nodes = sample.nodes.map((index) => nodeAt(run, index));
  for (const node of nodes) observer.waits.set(node.spec.name, describeWaiting(world, node));
  observer.round = {
    atNs: nowNs,
    deadlineNs: nowNs + sample.timeoutNs,
    probes: nodes.map((node) => startProbe(run, sample.source, node)),
  };
  observer.nextRoundNs = nowNs + sample.everyNs;
  closeRoundIfAnswered(run, observer);
}

export function closeRoundIfAnswered(run: Run, observer: ObserverState): void {
  if (!observer.round?.probes.every(({ answer }) => answer)) return;
  const { atNs, probes } = observer.round;
  const sampled = probes.map(({ node }) => node);
  const nodes = healthSince(observer.baseline, run.state, sampled).map((view, at) => ({
    ...view,
    ...probes[at]?.answer,
  }));
  observer.round = undefined;
  observer.baseline = takeBaseline(run.state);
  for (const { name, sample, error } of nodes) {
    for (const extension of run.extensions) extension.sampled?.({ at_ns: `${atNs}`, node: name, sample, error });
  }
  checkRound(observer.checking, { atNs, nodes });
}

export function timeOutRound(run: Run, observer: ObserverState): void {
  if (!observer.round) return;
  const { atNs, deadlineNs, probes } = observer.round;
  for (const probe of probes) endProbe(run, probe, { error: `timed out after ${roughDuration(deadlineNs - atNs)}` });
  closeRoundIfAnswered(run, observer);
}

/** A world at rest may be a stalled one, so it is sampled for as long as it takes a check to say so. */
function lastUsefulNs({ schedule }: Run, sample: SampleSpec, atRestSinceNs: bigint): bigint {
  const spareNs = SPARE_ROUNDS * (sample.everyNs + sample.timeoutNs);
  return needsOf(schedule.checks)
    .flatMap(({ stall }) => (stall ? later(atRestSinceNs, stall.fromNs) + stall.forNs + spareNs : []))
    .reduce(later, atRestSinceNs);
}

export function runSamplingTimer(run: Run, observer: ObserverState, sample: SampleSpec): void {
  const { nowNs } = run.state.world.timeline;
  observer.atRestSinceNs = nextActivityNs(run.kernel) === NEVER ? (observer.atRestSinceNs ?? nowNs) : undefined;
  if (observer.round && nowNs >= observer.round.deadlineNs) timeOutRound(run, observer);
  if (!observer.round && nowNs >= observer.nextRoundNs) {
    if (observer.atRestSinceNs !== undefined && nowNs > lastUsefulNs(run, sample, observer.atRestSinceNs)) return;
    openRound(run, observer, sample);
  }
  // A round that outlasts the period puts off the next by a whole one.
  if (observer.nextRoundNs <= nowNs) observer.nextRoundNs = nowNs + sample.everyNs;
  setTimer(run, observer, earlier(observer.round?.deadlineNs ?? NEVER, observer.nextRoundNs));
}
