import Heap from 'heap';
import { assert } from '../base/assert.ts';
import type { TimelineEvent } from '../world.ts';
import { type DrawKey, keyOf } from './draw.ts';
import { NEVER } from './time.ts';

interface Entry {
  atNs: bigint;
  index: number;
  event: TimelineEvent;
}

/** Something that calls block on and that epoll watches. What a waiter is, only the kernel knows. */
export interface Waitable {
  waiters: object[];
}

export interface Timeline {
  /** Keys every draw. It changes once, at the `reseed` event. */
  seed: bigint;
  seedKey: DrawKey;
  nowNs: bigint;
  heap: Entry[];
  inserted: number;
  /** Waitables whose waiters the kernel has yet to wake. */
  changed: Waitable[];
}

export function createTimeline(seed: bigint): Timeline {
  return { ...seededBy(seed), nowNs: 0n, heap: [], inserted: 0, changed: [] };
}

export const seededBy = (seed: bigint) => ({ seed, seedKey: keyOf(`${seed}`) });

const byTime = (a: Entry, b: Entry) => (a.atNs < b.atNs ? -1 : a.atNs > b.atNs ? 1 : a.index - b.index);

/** Events cannot be cancelled: a handler ignores one that has gone stale. */
export function addEvent(timeline: Timeline, atNs: bigint, event: TimelineEvent): void {
  if (atNs < NEVER) Heap.push(timeline.heap, { atNs, index: timeline.inserted++, event }, byTime);
}

/** Outside input must not take an index, or its arrival would reorder ties between a run and its replay. */
export function addEventFirst(timeline: Timeline, atNs: bigint, sequence: number, event: TimelineEvent): void {
  assert(sequence >= 0 && sequence < Number.MAX_SAFE_INTEGER, 'these come before every event that takes an index');
  Heap.push(timeline.heap, { atNs, index: Number.MIN_SAFE_INTEGER + sequence, event }, byTime);
}

export function removeEvents(timeline: Timeline, isUnwanted: (event: TimelineEvent) => boolean): void {
  timeline.heap = timeline.heap.filter(({ event }) => !isUnwanted(event));
  Heap.heapify(timeline.heap, byTime);
}

export function nextEventNs(timeline: Timeline): bigint {
  return timeline.heap[0]?.atNs ?? NEVER;
}

export function takeNextEvent(timeline: Timeline): TimelineEvent {
  const next = Heap.pop(timeline.heap, byTime);
  assert(next !== undefined, 'an event is due');
  if (next.atNs > timeline.nowNs) timeline.nowNs = next.atNs;
  return next.event;
}

/** Removes the next event without letting time pass. */
export function discardNextEvent(timeline: Timeline): void {
  Heap.pop(timeline.heap, byTime);
}

/** Says that a waitable may have become ready. Each call is also an edge for edge-triggered epoll. */
export function notify(timeline: Timeline, waitable: Waitable): void {
  if (waitable.waiters.length > 0) timeline.changed.push(waitable);
}
