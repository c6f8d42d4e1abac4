// Which nodes were fit to work, and able to reach each other, for the whole time between two rounds.
// In doubt a node is not, since that can only excuse a stall.
import type { NodeView } from '../../types/checks.d.ts';
import type { Latency } from '../timeline/latency.ts';
import { MILLISECOND } from '../timeline/time.ts';
import type { Action, GuestNode, RunState } from '../world.ts';

// Beyond these, a correct program with ordinary timeouts may make no progress.
const BEARABLE_DELAY_NS = 20n * MILLISECOND;
const BEARABLE_LOSS = 0.02;

/** How things stood when the previous round ended. */
export interface Baseline {
  boots: number[];
  standing: Action[];
  firingsSeen: number;
}

export function takeBaseline({ world, faults }: RunState): Baseline {
  const onNodes = world.nodes.flatMap(({ index: node, paused, files }): Action[] => [
    ...(paused ? [{ type: 'pause', node } as const] : []),
    ...files.layers.flatMap(({ id, faults }) => (id === undefined ? [] : { type: 'disk' as const, node, ...faults })),
  ]);
  return {
    boots: world.nodes.map(({ boots }) => boots),
    standing: [...world.network.faults.values(), ...onNodes],
    firingsSeen: faults.firings.length,
  };
}

function typicalNs(latency: Latency | undefined): bigint {
  if (!latency) return 0n;
  return latency.kind === 'fixed' ? latency.delayNs : latency.kind === 'uniform' ? latency.highNs : latency.meanNs;
}

function disables(fault: Action, node: number): boolean {
  if (fault.type === 'dns') return (fault.node ?? node) === node;
  if (fault.type === 'pause') return fault.node === node;
  if (fault.type !== 'disk' || fault.node !== node) return false;
  const { enospcAfterBytes, eioRead, eioWrite, eioFsync, latency } = fault;
  return (
    enospcAfterBytes !== undefined || !!(eioRead || eioWrite || eioFsync) || typicalNs(latency) > BEARABLE_DELAY_NS
  );
}

function isCut(faults: Action[], from: number, to: number): boolean {
  let delayNs = 0n;
  let loss = 0;
  for (const fault of faults) {
    if (fault.type !== 'activate_partition' && fault.type !== 'degrade') continue;
    if (fault.links && !fault.links.pairs.some((pair) => pair[0] === from && pair[1] === to)) continue;
    if (fault.type === 'activate_partition' || fault.bandwidthBytesPerSecond !== undefined) return true;
    delayNs += typicalNs(fault.latency) + (fault.jitterNs ?? 0n);
    loss += fault.loss ?? 0;
  }
  return delayNs > BEARABLE_DELAY_NS || loss > BEARABLE_LOSS;
}

export function healthSince(baseline: Baseline, state: RunState, sampled: GuestNode[]): NodeView[] {
  const fresh = state.faults.firings.slice(baseline.firingsSeen).map(({ event }) => event.action);
  const faults = [...baseline.standing, ...fresh];
  return sampled.map(({ index, spec, boots, life }) => ({
    name: spec.name,
    boots,
    isUp: life.phase === 'up' && boots === baseline.boots[index] && !faults.some((fault) => disables(fault, index)),
    cutFrom: sampled
      .filter((other) => other.index !== index && isCut(faults, index, other.index))
      .map((other) => other.spec.name),
  }));
}
