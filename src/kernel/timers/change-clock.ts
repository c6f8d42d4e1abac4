// Whatever waits for a time on a node's clock follows that clock when it is stepped or slewed.
import { type Clock, toNodeSpan, toTimelineSpan, wallNs } from '../../clock/clock.ts';
import { after, later, NEVER } from '../../timeline/time.ts';
import type { GuestNode, Kernel } from '../../world.ts';
import { spacesOf } from '../process/process.ts';
import { wake } from '../scheduling/blocking.ts';
import { attend } from '../scheduling/run-queue.ts';
import type { Countdown } from './countdown.ts';
import { armSignalTimer } from './signal-timers.ts';
import { armTimerFd, cancelOnStep, type TimerFd } from './timerfd.ts';

function timerFdsOf(node: GuestNode): Set<TimerFd> {
  const slots = [...node.processes.values()].flatMap((process) => process.slots);
  return new Set(slots.flatMap((slot) => (slot?.description.kind === 'timerfd' ? slot.description : [])));
}

export function changeClock(
  { world, outside }: Kernel,
  node: GuestNode,
  change: (clock: Clock, nowNs: bigint) => void,
): void {
  const { timeline } = world;
  const { nowNs } = timeline;
  const { clock } = node;
  const before = { ...clock };
  change(clock, nowNs);
  const stepNs = wallNs(clock, nowNs) - wallNs(before, nowNs);

  /** Says whether it has moved. */
  function follow(countdown: Countdown): boolean {
    const { dueNs, isOnWallClock } = countdown;
    countdown.periodNs = toTimelineSpan(clock, countdown.intervalNs);
    if (dueNs <= nowNs || dueNs === NEVER) return false;
    const leftNs = toNodeSpan(before, dueNs - nowNs) - (isOnWallClock ? stepNs : 0n);
    countdown.dueNs = after(nowNs, toTimelineSpan(clock, later(leftNs, 0n)));
    return countdown.dueNs !== dueNs;
  }

  for (const timer of timerFdsOf(node)) {
    if (follow(timer)) armTimerFd(timeline, timer);
    if (stepNs !== 0n) cancelOnStep(timeline, timer);
  }
  for (const { timers } of node.processes.values()) {
    for (const timer of timers.values()) if (follow(timer)) armSignalTimer(timeline, timer);
  }
  for (const space of spacesOf(node)) {
    outside.guests.wireOf(space.id).clock(clock);
    // Timeouts count from a call's start, so that moves to where the new rate would have put it.
    for (const thread of clock.driftPartsPerMillion === before.driftPartsPerMillion ? [] : space.blocked) {
      const { blocked } = thread;
      if (!blocked || (blocked.wait?.deadlineNs ?? NEVER) === NEVER) continue;
      blocked.startedNs = nowNs - toTimelineSpan(clock, toNodeSpan(before, nowNs - blocked.startedNs));
      wake(world, thread);
    }
    // A thread that waits inside the guest may be due now.
    space.idleUntilNs = 0n;
    attend(world, space);
  }
}
