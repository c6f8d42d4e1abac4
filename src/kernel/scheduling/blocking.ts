// Blocked calls, and the timers that wake a space.
import { earlier, NEVER } from '../../timeline/time.ts';
import { addEvent, discardNextEvent, nextEventNs } from '../../timeline/timeline.ts';
import type { TimelineEvent, World } from '../../world.ts';
import type { BlockedCall, Space, Thread } from '../process/process.ts';
import { type EpollItem, itemChanged } from '../readiness/epoll.ts';
import { attend, enqueue, isHeld } from './run-queue.ts';

/** How the layers above the kernel wait for something: the event runs whenever it is notified. */
export interface EventWaiter {
  event: TimelineEvent;
}

function updateDeadline(space: Space): void {
  space.deadlineNs = NEVER;
  for (const { blocked } of space.blocked) {
    if (!blocked!.woken) space.deadlineNs = earlier(space.deadlineNs, blocked!.wait?.deadlineNs ?? NEVER);
  }
}

export function block(thread: Thread, blocked: BlockedCall): void {
  thread.blocked = blocked;
  thread.space.blocked.push(thread);
  if (blocked.wait) for (const { waiters } of blocked.wait.on) waiters.push(thread);
  updateDeadline(thread.space);
}

function removeFrom<Item>(items: Item[], item: Item): void {
  if (items[items.length - 1] === item) items.pop();
  else items.splice(items.indexOf(item), 1);
}

export function unblock(thread: Thread): void {
  const { blocked, space } = thread;
  if (!blocked) return;
  thread.blocked = undefined;
  removeFrom(space.blocked, thread);
  if (blocked.wait) for (const { waiters } of blocked.wait.on) removeFrom(waiters, thread);
  updateDeadline(space);
}

export function wake(world: World, thread: Thread): void {
  thread.blocked!.woken = true;
  updateDeadline(thread.space);
  attend(world, thread.space);
}

export function wakeWaiters(world: World): void {
  const { changed } = world.timeline;
  if (changed.length === 0) return;
  // An epoll set that becomes ready adds itself to the list.
  for (let at = 0; at < changed.length; at++) {
    for (const waiter of changed[at]!.waiters as (Thread | EpollItem | EventWaiter)[]) {
      if ('epoll' in waiter) itemChanged(waiter, world);
      else if ('event' in waiter) addEvent(world.timeline, world.timeline.nowNs, waiter.event);
      else wake(world, waiter);
    }
  }
  while (changed.length > 0) changed.pop();
}

function wakeTimeNs(world: World, space: Space): bigint {
  if (isHeld(space)) return NEVER;
  const awake = space.queued || space === world.scheduler.running;
  return awake ? space.deadlineNs : earlier(space.deadlineNs, space.idleUntilNs);
}

/** An earlier wake event is good enough, since it arms the next. That keeps long timeouts from piling up. */
export function armWake(world: World, space: Space): void {
  const atNs = wakeTimeNs(world, space);
  const { armedNs } = space;
  if (atNs >= (armedNs[armedNs.length - 1] ?? NEVER)) return;
  armedNs.push(atNs);
  addEvent(world.timeline, atNs, { owner: 'wake', space });
}

export function runWakeEvent(world: World, space: Space): void {
  const { nowNs } = world.timeline;
  space.armedNs.pop();
  for (const thread of space.blocked) if ((thread.blocked!.wait?.deadlineNs ?? NEVER) <= nowNs) wake(world, thread);
  if (space.idleUntilNs <= nowNs) enqueue(world, space);
  armWake(world, space);
}

/** The time of the next event, leaving out wake events that nobody needs any more. */
export function nextLiveEventNs(world: World): bigint {
  const { timeline } = world;
  for (let next; (next = timeline.heap[0]) && next.event.owner === 'wake';) {
    const { space } = next.event;
    if (wakeTimeNs(world, space) <= next.atNs) break;
    discardNextEvent(timeline);
    space.armedNs.pop();
    armWake(world, space);
  }
  return nextEventNs(timeline);
}
