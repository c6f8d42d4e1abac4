import TinyQueue from 'tinyqueue';
import { NEVER } from './time.ts';

/** Each model adds its own tagged events here, under the name that they carry as `owner`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface EventsByOwner {}
export type TimelineEvent = EventsByOwner[keyof EventsByOwner];

interface Entry {
  atNs: bigint;
  index: number;
  event: TimelineEvent;
}

/** Something that calls block on and that epoll watches. What a watcher is, only the kernel knows. */
export interface Waitable {
  watchers: object[];
}

export interface Timeline {
  /** Keys every draw. It changes once, at the `reseed` event. */
  seed: bigint;
  nowNs: bigint;
  heap: Entry[];
  inserted: number;
  /** Waitables whose watchers the kernel has yet to wake. */
  changed: Waitable[];
}

export function createTimeline(seed: bigint): Timeline {
  return { seed, nowNs: 0n, heap: [], inserted: 0, changed: [] };
}

// The heap's array belongs to the world, which must stay plain data, so one queue object serves every timeline.
const queue = new TinyQueue<Entry>([], (a, b) => (a.atNs < b.atNs ? -1 : a.atNs > b.atNs ? 1 : a.index - b.index));

function queueOf(timeline: Timeline): TinyQueue<Entry> {
  queue.data = timeline.heap;
  queue.length = timeline.heap.length;
  return queue;
}

/** Events cannot be cancelled: a handler ignores one that has gone stale. */
export function schedule(timeline: Timeline, atNs: bigint, event: TimelineEvent): void {
  if (atNs < NEVER) queueOf(timeline).push({ atNs, index: timeline.inserted++, event });
}

/** Outside input must not take an index, or its arrival would reorder ties between a run and its replay. */
export function scheduleFirst(timeline: Timeline, atNs: bigint, sequence: number, event: TimelineEvent): void {
  queueOf(timeline).push({ atNs, index: Number.MIN_SAFE_INTEGER + sequence, event });
}

export function nextEventNs(timeline: Timeline): bigint {
  return timeline.heap[0]?.atNs ?? NEVER;
}

export function takeNextEvent(timeline: Timeline): TimelineEvent {
  const { atNs, event } = queueOf(timeline).pop()!;
  if (atNs > timeline.nowNs) timeline.nowNs = atNs;
  return event;
}

/** Removes the next event without letting time pass. */
export function discardNextEvent(timeline: Timeline): void {
  queueOf(timeline).pop();
}

/** Says that a waitable may have become ready. Each call is also an edge for edge-triggered epoll. */
export function notify(timeline: Timeline, waitable: Waitable): void {
  if (waitable.watchers.length > 0) timeline.changed.push(waitable);
}
