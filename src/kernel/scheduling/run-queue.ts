// Which address spaces want to run. The choice among them depends on the seed and the time, and never on the order
// in which they arrived, since that may differ between transports.
import { type DrawKey, drawsOf, keyOf, subkey } from '../../timeline/draw.ts';
import { drawInteger, drawMagnitude, type Fate } from '../../timeline/fate.ts';
import { NEVER } from '../../timeline/time.ts';
import type { GuestNode, World } from '../../world.ts';
import type { Space } from '../process/process.ts';

const CALL_COST_NS = 1e3;
const SHORTEST_SLICE_NS = 4e3;
const LONGEST_SLICE_NS = 4e6;

export interface Scheduler {
  running: Space | undefined;
  /** By id. It leaves out the running one. */
  queue: Space[];
  /** How many nodes have a space in the queue. */
  queuedNodes: number;
  /** Between a call's arrival and its first attempt: how long it is to be held back. */
  lagNs: bigint | undefined;
  /** When the running space must let the queue have a turn. */
  preemptNs: bigint;
  /** How far the running guest's own clock has come. Events up to here are due before anything runs. */
  reachedNs: bigint;
  lastSpaceId: number;
  /** Whether a thread was parked at a point that the host's speed chose. */
  parkedInexactly: boolean;
}

export function createScheduler(): Scheduler {
  return {
    running: undefined,
    queue: [],
    queuedNodes: 0,
    lagNs: undefined,
    preemptNs: NEVER,
    reachedNs: 0n,
    lastSpaceId: 0,
    parkedInexactly: false,
  };
}

export function isHeld(space: Space): boolean {
  return space.ended || space.owner.stopped || space.owner.node.paused;
}

export function enqueue({ scheduler }: World, space: Space): void {
  if (space.queued || space === scheduler.running || isHeld(space)) return;
  space.queued = true;
  if (space.owner.node.queuedSpaces++ === 0) scheduler.queuedNodes++;
  const { queue } = scheduler;
  let at = queue.push(space) - 1;
  for (; at > 0 && queue[at - 1]!.id > space.id; at--) queue[at] = queue[at - 1]!;
  queue[at] = space;
}

export function dequeue({ scheduler }: World, space: Space): void {
  if (space === scheduler.running) scheduler.running = undefined;
  if (!space.queued) return;
  const { queue } = scheduler;
  for (let at = queue.indexOf(space) + 1; at < queue.length; at++) queue[at - 1] = queue[at]!;
  queue.pop();
  space.queued = false;
  if (--space.owner.node.queuedSpaces === 0) scheduler.queuedNodes--;
}

/** Nodes take turns on the timeline, but each has a CPU of its own. So the more are busy, the less a call costs. */
export function callCostNs({ queuedNodes }: Scheduler, { slowness, queuedSpaces }: GuestNode): number {
  return Math.ceil((CALL_COST_NS * slowness) / (queuedNodes + (queuedSpaces === 0 ? 1 : 0)));
}

/** Has the space's blocked calls and signals looked at when it next runs. */
export function attend(world: World, space: Space): void {
  space.needsAttention = true;
  enqueue(world, space);
}

const PICK = keyOf('pick');
const SLICE = keyOf('slice');

function drawNow({ timeline, schedule }: World, purpose: DrawKey): Fate {
  return drawsOf(subkey(subkey(timeline.seedKey, purpose + schedule.threadOrder), Number(timeline.nowNs)));
}

export function pickNext(world: World): Space | undefined {
  const { scheduler } = world;
  const { queue } = scheduler;
  const space = queue[queue.length > 1 ? drawInteger(drawNow(world, PICK), queue.length) : 0];
  if (space) dequeue(world, space);
  scheduler.preemptNs = NEVER;
  return (scheduler.running = space);
}

/** Starts the running space's slice as soon as another wants to run. */
export function startSliceIfContended(world: World): void {
  const { scheduler, timeline } = world;
  if (!scheduler.running || scheduler.queue.length === 0 || scheduler.preemptNs !== NEVER) return;
  const sliceNs = drawMagnitude(drawNow(world, SLICE), SHORTEST_SLICE_NS, LONGEST_SLICE_NS);
  scheduler.preemptNs = timeline.nowNs + BigInt(Math.ceil(sliceNs));
}
