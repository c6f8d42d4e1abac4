// What a finished run comes to: its evidence, and the verdict that this earns.
import type { Verdict } from '../../types/index.d.ts';
import type { Evidence } from '../checks/check.ts';
import { drawOf } from '../faults/chaos-kinds.ts';
import { describeEvent, isFault } from '../faults/describe.ts';
import { hasFired } from '../faults/fire.ts';
import { nodeAt } from '../faults/stage.ts';
import { INITIAL_PARTITION_ID } from '../net/network.ts';
import type { EventSpec, Schedule } from '../spec/scenario.ts';
import { digestText } from '../timeline/digest.ts';
import { NEVER } from '../timeline/time.ts';
import type { GuestNode, RunState, World } from '../world.ts';
import { startEvidence } from './lifecycle.ts';
import { isFailure, type Outcome, wasCutShort } from './outcome.ts';
import type { Run } from './run.ts';
import { decide, demandsOf, eventDemand, isPlaced, nodeDemand } from './verdict.ts';

export interface RunResult extends Outcome {
  verdict: Verdict;
  evidence: Evidence;
  digest: string;
  seed: bigint;
  virtualTimeNs: bigint;
  faultsFired: number;
  /** The kinds of those among them that the scenario sets for the whole run. */
  standingFaults: string[];
  /** Every event of the schedule that took effect, in order. `fired` says whether it was a fault that touched anything. */
  firings: { id: string; atNs: bigint; healedNs?: bigint; fired: boolean }[];
  /** False if a busy guest had to be parked. */
  exactlyReplayable: boolean;
  crossings: number;
  visitedBytes: number;
  /** How the first node last exited, for `weft-exec`. */
  waitStatus: number | undefined;
}

const hasStandingHit = ({ files }: GuestNode) => files.layers[0]!.hasHit;

/** The scenario's standing faults count once for each kind that had an effect. */
function standingFaultsFired({ network, nodes }: World): string[] {
  return [
    ...(network.staticLosses > 0 ? ['loss'] : []),
    ...(network.firedIds.has(INITIAL_PARTITION_ID) ? ['partition'] : []),
    ...nodes.filter(hasStandingHit).map(() => 'disk'),
    ...nodes.filter(({ spec }) => spec.skewNs !== 0n).map(() => 'skew'),
  ];
}

function eventEvidence(event: EventSpec, firing: RunResult['firings'][number] | undefined, schedule: Schedule) {
  if (firing && (firing.fired || !isFault(event))) return true;
  const advice = 'on' in event.trigger ? 'the node made no such call, so check "on"' : 'check its time and its node';
  const why = firing ? 'nothing passed through it, so make it longer or move it' : advice;
  return `the event "${event.id}" never fired: ${why} (${describeEvent(event, schedule)})`;
}

function evidenceIn({ state, schedule, outcome }: Run, firings: RunResult['firings']): Evidence {
  const { world, unsupported } = state;

  const byId = new Map(firings.map((firing) => [firing.id, firing]));
  const evidence: Evidence = {
    ...state.evidence,
    'the end of the run': !wasCutShort(outcome) || outcome.reason,
    'the model': unsupported.size === 0 || `a guest used ${[...unsupported].join(', ')}, which Weft does not model`,
    partitions: world.network.firedIds.has(INITIAL_PARTITION_ID) || 'the partition in "network" dropped no packet',
    filesystem: world.nodes.some(hasStandingHit) || 'the faults in "filesystem" touched no file operation',
    chaos:
      schedule.events.some(({ id, drawn }) => drawn && byId.get(id)?.fired) ||
      schedule.events.every(({ drawn }) => !drawn || drawOf(drawn).isHealthy) ||
      'the faults that chaos drew met nothing; name kinds that suit what the program does',
  };
  for (const node of world.nodes) evidence[nodeDemand(node.spec)] = startEvidence(state, node);
  for (const event of schedule.events.filter(isPlaced)) {
    evidence[eventDemand(event)] = eventEvidence(event, byId.get(event.id), schedule);
  }
  return Object.fromEntries(
    demandsOf(schedule).flatMap((demand) => (demand in evidence ? [[demand, evidence[demand]!]] : [])),
  );
}

function withDiskModel({ powerCuts, world }: RunState, reason: string): string {
  const models = new Set(powerCuts.map(({ node }) => world.nodes[node]!.spec.disk.model));
  return models.size > 0 ? `${reason} (disk model: ${[...models].join(', ')})` : reason;
}

function judge(run: Run, evidence: Evidence, faultsFired: number): Outcome & { verdict: Verdict } {
  const { outcome } = run;
  const { verdict, lacks } = decide(isFailure(outcome), demandsOf(run.schedule), evidence);
  if (verdict === 'passed') return { ...outcome, verdict };
  if (verdict === 'failed') {
    const unmodelled = evidence['the model'] === true ? [] : [`note that ${evidence['the model']}`];
    return {
      ...outcome,
      verdict,
      reason: withDiskModel(run.state, outcome.reason),
      details: [...outcome.details, ...unmodelled],
    };
  }
  // What a run that was cut short has not yet done goes without saying.
  if (wasCutShort(outcome)) return { ...outcome, verdict };
  const isAboutFaults = (demand: string) => /^(event |chaos|partitions|filesystem)/.test(demand);
  const noneFired = faultsFired === 0 && Object.keys(evidence).some((of) => isAboutFaults(of) && evidence[of] !== true);
  return { ...outcome, verdict, reason: `${noneFired ? 'no requested fault fired: ' : ''}${lacks.join('; ')}` };
}

export function resultOf(run: Run): RunResult {
  const { world, faults } = run.state;
  const firings = faults.firings.map((firing) => {
    const { event, atNs, healedNs } = firing;
    return { id: event.id, atNs, healedNs, fired: hasFired(run, firing) };
  });
  const standingFaults = standingFaultsFired(world);
  const faultsFired = firings.filter(({ fired }) => fired).length + standingFaults.length;
  const evidence = evidenceIn(run, firings);
  return {
    ...judge(run, evidence, faultsFired),
    evidence,
    digest: run.outcome.digest ?? digestText(world.digest),
    seed: run.schedule.seed,
    virtualTimeNs:
      run.outcome.end === 'until' ? (run.schedule.untilNs ?? NEVER) : (run.outcome.endNs ?? world.digest.lastNs),
    faultsFired,
    standingFaults,
    firings,
    exactlyReplayable: !world.scheduler.parkedInexactly,
    crossings: run.crossings,
    visitedBytes: run.state.visitedBytes,
    waitStatus: nodeAt(run, 0).life.lastWaitStatus,
  };
}
