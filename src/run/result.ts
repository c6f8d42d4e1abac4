// The verdict, once all that could make a run inconclusive is known.
import { isFault } from '../faults/describe.ts';
import { hasFired } from '../faults/fire.ts';
import { INITIAL_PARTITION_ID } from '../net/network.ts';
import type { Scenario } from '../spec/scenario.ts';
import { digestText } from '../timeline/digest.ts';
import type { Outcome } from './outcome.ts';
import type { Run } from './run.ts';

export interface RunResult extends Outcome {
  digest: string;
  seed: bigint;
  virtualTimeNs: bigint;
  faultsFired: number;
  /** Every event of the schedule that took effect, in order. `fired` says whether it was a fault that touched anything. */
  firings: { id: string; atNs: bigint; healedNs?: bigint; fired: boolean }[];
  /** False if a busy guest had to be parked. */
  exactlyReplayable: boolean;
  crossings: number;
  /** How the first node last exited, for `weft-exec`. */
  waitStatus: number | undefined;
}

function asksForFaults({ events, network, nodes }: Scenario): boolean {
  const faultyDisk = nodes.some(
    ({ disk }) =>
      disk.fsyncLies || disk.enospcAfterBytes !== undefined || disk.eioRead || disk.eioWrite || disk.eioFsync,
  );
  return events.some(isFault) || network.partition !== undefined || faultyDisk;
}

/** The scenario's standing faults count once for each kind that had an effect. */
function standingFaultsFired({ state: { world } }: Run): number {
  const { network, nodes } = world;
  const disks = nodes.filter(({ files }) => files.faultsFired > 0 && files.firedIds.size === 0);
  const skewed = nodes.filter(({ spec }) => spec.skewNs !== 0n);
  return (
    Number(network.staticLosses > 0) + Number(network.firedIds.has(INITIAL_PARTITION_ID)) + disks.length + skewed.length
  );
}

function qualify(run: Run, faultsFired: number): Outcome {
  const { outcome, unsupported, powerCuts, world } = run.state;
  const inconclusive = (reason: string): Outcome => ({
    ...outcome!,
    verdict: 'inconclusive',
    reason,
    signature: undefined,
  });
  if (unsupported.size > 0) {
    return inconclusive(
      `a guest used ${[...unsupported].join(', ')}, which Weft does not model; otherwise ${outcome!.reason}`,
    );
  }
  if (outcome!.verdict === 'passed' && faultsFired === 0 && asksForFaults(run.schedule)) {
    return inconclusive(`no requested fault fired, and ${outcome!.reason}`);
  }
  const models = new Set(powerCuts.map(({ node }) => world.nodes[node]!.spec.disk.model));
  if (outcome!.verdict !== 'failed' || models.size === 0) return outcome!;
  return { ...outcome!, reason: `${outcome!.reason} (disk model: ${[...models].join(', ')})` };
}

export function resultOf(run: Run): RunResult {
  const { world, faults, nodes, outcome } = run.state;
  const firings = faults.firings.map((firing) => {
    const { event, atNs, healedNs } = firing;
    return { id: event.id, atNs, healedNs, fired: hasFired(run, firing) };
  });
  const faultsFired = firings.filter(({ fired }) => fired).length + standingFaultsFired(run);
  return {
    ...qualify(run, faultsFired),
    digest: digestText(world.digest),
    seed: run.schedule.seed,
    virtualTimeNs: outcome!.end === 'until' ? run.schedule.untilNs! : world.digest.lastNs,
    faultsFired,
    firings,
    exactlyReplayable: !world.scheduler.parkedInexactly,
    crossings: run.crossings,
    waitStatus: nodes[0]!.lastWaitStatus,
  };
}
