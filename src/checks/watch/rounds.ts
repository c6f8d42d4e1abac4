// When nodes are sampled. A round asks them all at once, and is judged when the last has answered or timed out.
import { nextActivityNs } from '../../kernel/scheduling/turns.ts';
import { describeWaiting } from '../../kernel/waiting.ts';
import type { Run } from '../../run/run.ts';
import type { ChecksSpec } from '../../spec/checks.ts';
import { roughDuration } from '../../spec/duration.ts';
import { earlier, later, NEVER } from '../../timeline/time.ts';
import { observeRound } from '../observer.ts';
import { healthSince, takeBaseline } from './health.ts';
import { endProbe, startProbe } from './probe.ts';
import { setTimer, type Watch } from './state.ts';

/** Rounds that pass before a stall's clock starts, and after its bound until it is seen. */
const SPARE_ROUNDS = 3n;

export function openRound(run: Run, watch: Watch): void {
  const { world } = run.state;
  const sample = watch.observer.checks.sample!;
  const { nowNs } = world.timeline;
  const nodes = sample.nodes.map((index) => world.nodes[index]!);
  for (const node of nodes) watch.waits.set(node.spec.name, describeWaiting(world, node));
  watch.round = { atNs: nowNs, probes: nodes.map((node) => startProbe(run, sample.source, node)) };
  watch.nextRoundNs = nowNs + sample.everyNs;
  closeRoundIfAnswered(run, watch);
}

export function closeRoundIfAnswered(run: Run, watch: Watch): void {
  if (!watch.round?.probes.every(({ answer }) => answer)) return;
  const { atNs, probes } = watch.round;
  const sampled = probes.map(({ node }) => node);
  const nodes = healthSince(watch.baseline, run.state, sampled).map((view, at) => ({ ...view, ...probes[at]!.answer }));
  watch.round = undefined;
  watch.baseline = takeBaseline(run.state);
  for (const { name, sample, error } of nodes) {
    for (const extension of run.extensions) extension.sampled?.({ at_ns: `${atNs}`, node: name, sample, error });
  }
  observeRound(watch.observer, { atNs, nodes });
}

export function deadlineNs({ round, observer }: Watch): bigint {
  return round ? round.atNs + observer.checks.sample!.timeoutNs : NEVER;
}

export function timeOutRound(run: Run, watch: Watch): void {
  const error = `timed out after ${roughDuration(watch.observer.checks.sample!.timeoutNs)}`;
  for (const probe of watch.round?.probes ?? []) endProbe(run, probe, { error });
  closeRoundIfAnswered(run, watch);
}

/** A world at rest may be a stalled one, so it is sampled for as long as it takes a check to say so. */
function lastUsefulNs({ sample, liveness, rejoin }: ChecksSpec, atRestSinceNs: bigint): bigint {
  const boundNs = later(liveness?.withinNs ?? 0n, rejoin?.withinNs ?? 0n);
  const spareNs = boundNs > 0n ? SPARE_ROUNDS * (sample!.everyNs + sample!.timeoutNs) : 0n;
  return later(atRestSinceNs, liveness?.genesisNs ?? 0n) + boundNs + spareNs;
}

export function runSamplingTimer(run: Run, watch: Watch): void {
  const { checks } = watch.observer;
  const { nowNs } = run.state.world.timeline;
  watch.atRestSinceNs = nextActivityNs(run.kernel) === NEVER ? (watch.atRestSinceNs ?? nowNs) : undefined;
  if (nowNs >= deadlineNs(watch)) timeOutRound(run, watch);
  if (!watch.round && nowNs >= watch.nextRoundNs) {
    if (watch.atRestSinceNs !== undefined && nowNs > lastUsefulNs(checks, watch.atRestSinceNs)) return;
    openRound(run, watch);
  }
  // A round that outlasts the period puts off the next by a whole one.
  if (watch.nextRoundNs <= nowNs) watch.nextRoundNs = nowNs + checks.sample!.everyNs;
  setTimer(run, watch, earlier(deadlineNs(watch), watch.nextRoundNs));
}
