// A process that got SIGTERM is still there, and idle, when a realistic grace period ends.
import { DEFAULT_GRACE_NS } from '../faults/kinds/stop.ts';
import type { Firing } from '../faults/stage.ts';
import { describeWaiting } from '../kernel/waiting.ts';
import type { End } from '../net/tcp/connection.ts';
import type { Run } from '../run/run.ts';
import { roughDuration } from '../spec/duration.ts';
import { later, NEVER } from '../timeline/time.ts';
import type { GuestNode } from '../world.ts';
import { type Alarm, faultsIn, isNode, livingIn } from './alarm.ts';

/** It is idle if it has moved no byte in this share of the grace. */
const IDLE_SHARE = 3n;

/** Such a fault takes away time that the process would have had, or keeps it from saving. */
function cutsGraceShort({ event: { action } }: Firing, { index }: GuestNode): boolean {
  return (action.type === 'pause' || action.type === 'disk') && action.node === index;
}

/** PostgreSQL and others are meant to wait for their clients to leave. A Node server that does has forgotten them. */
function isDraining(run: Run, node: GuestNode): boolean {
  const isServed = ({ socket, connection }: End) => socket.host.node === node.index && connection.client !== socket;
  return !livingIn(node).some(isNode) && [...run.state.world.network.ends].some(isServed);
}

export function judgeShutdown(run: Run, stop: Firing, node: GuestNode): Alarm | undefined {
  const { world } = run.state;
  const { nowNs } = world.timeline;
  const graceNs = nowNs - stop.atNs;
  const overlapping = faultsIn(run).filter(({ healedNs = NEVER }) => healedNs > stop.atNs);
  const isIdle = livingIn(node).every(({ transferredNs }) => nowNs - transferredNs > graceNs / IDLE_SHARE);
  if (
    graceNs < later(node.spec.stopGraceNs ?? 0n, DEFAULT_GRACE_NS) ||
    !isIdle ||
    node.paused ||
    isDraining(run, node)
  ) {
    return undefined;
  }
  if (overlapping.some((fault) => cutsGraceShort(fault, node))) return undefined;
  const { name } = node.spec;
  return {
    check: 'shutdown',
    node,
    message: `${name} was still there, idle, ${roughDuration(graceNs)} after SIGTERM`,
    gist: `${name} does not exit`,
    sinceNs: stop.atNs,
    details: describeWaiting(world, node),
  };
}
