// One runner: the world alternates between running due events and giving one guest a turn.
import { writeBack } from '../../disk/writeback.ts';
import { runNetEvent } from '../../net/events.ts';
import { earlier, later, NEVER } from '../../timeline/time.ts';
import { nextEventNs, takeNextEvent } from '../../timeline/timeline.ts';
import { REASONS, SHIM_CALLS } from '../../wire/frames.ts';
import { corruptMailbox } from '../../wire/request.ts';
import type { Kernel, TimelineEvent } from '../../world.ts';
import { runSignalDrivenEvent } from '../descriptors/signal-driven.ts';
import type { Space } from '../process/process.ts';
import { runSignalTimerEvent } from '../timers/signal-timers.ts';
import { runTimerFdEvent } from '../timers/timerfd.ts';
import { armWake, nextLiveEventNs, runWakeEvent, wakeWaiters } from './blocking.ts';
import { attendTo, executeRequested } from './execute.ts';
import { sendHints } from './hints.ts';
import { callCostNs, enqueue, pickNext, startSliceIfContended } from './run-queue.ts';

const POST_BUDGET = 4096;

function runEvent(kernel: Kernel, event: TimelineEvent): void {
  const { world, outside } = kernel;
  switch (event.owner) {
    case 'wake':
      return runWakeEvent(world, event.space);
    case 'net':
      return runNetEvent(world.network, event);
    case 'writeback':
      return writeBack(outside.storage, event.device);
    case 'timerfd':
      return runTimerFdEvent(world.timeline, event.timer);
    case 'signalDriven':
      return runSignalDrivenEvent(kernel, event);
    case 'signalTimer':
      return runSignalTimerEvent(kernel, event.timer);
    default:
      return outside.runEvent(event);
  }
}

/** Does all that follows at once from a call or an event. A guest that is not running finds out when it next does. */
function settle(kernel: Kernel): void {
  const { world } = kernel;
  const { timeline, scheduler } = world;
  for (;;) {
    wakeWaiters(world);
    if (nextEventNs(timeline) <= timeline.nowNs) runEvent(kernel, takeNextEvent(timeline));
    else if (scheduler.running?.needsAttention) attendTo(kernel, scheduler.running);
    else break;
  }
  if (scheduler.running) armWake(world, scheduler.running);
  startSliceIfContended(world);
}

function runNextEvents(kernel: Kernel): void {
  runEvent(kernel, takeNextEvent(kernel.world.timeline));
  settle(kernel);
}

/** Takes in what the running guest sent. */
export function serve(kernel: Kernel, space: Space): void {
  const { world, outside } = kernel;
  const { timeline, scheduler } = world;
  const wire = outside.guests.wireOf(space.id);
  const { request } = wire;
  const reason = request.reason;
  const nowNs = request.nowNs;
  if (nowNs < timeline.nowNs || reason < REASONS.call || reason > REASONS.idle) corruptMailbox();
  scheduler.reachedNs = nowNs;
  space.idleUntilNs = reason === REASONS.sync ? 0n : request.idleUntilNs;
  space.owner.cpuNs = request.cpuNs;

  // No event can be due before a call, since the guest stops at its horizon.
  while (request.callsLeft > 0 && !space.ended) {
    request.nextCall();
    timeline.nowNs = later(timeline.nowNs, request.callNs);
    executeRequested(kernel, space, wire, request.callsLeft > 0 || reason !== REASONS.call);
    settle(kernel);
  }
  const { node } = space.owner;
  if (!node.anchoring) return;
  outside.clockTicked(node, request.clockTicks, reason === REASONS.call && request.number !== SHIM_CALLS.computed);
  settle(kernel);
}

export interface Bounds {
  /** Nothing happens at or after this time. It may change between any two events, and shows in no result. */
  limitNs(): bigint;
}

function resume(kernel: Kernel, space: Space, limitNs: bigint): void {
  const { world, outside } = kernel;
  const { timeline, scheduler } = world;
  const wire = outside.guests.wireOf(space.id);
  const { node } = space.owner;
  const { anchoring, pace } = node;
  if (outside.guests.takeHints) sendHints(world, space, wire);
  const horizonNs = earlier(earlier(nextLiveEventNs(world), scheduler.preemptNs), limitNs);
  wire.run({
    nowNs: timeline.nowNs,
    horizonNs,
    alone: scheduler.queue.length === 0,
    // A call that is posted has returned already, and so can be neither hit nor held back.
    postBudget: Math.min(anchoring?.postBudget ?? Infinity, (pace?.sendsLeft ?? Infinity) - 1, POST_BUDGET),
    clockCountdown: anchoring?.clockCountdown ?? 0,
    callCostNs: callCostNs(scheduler, node),
    measures: outside.guests.measures,
  });
}

/** Sets the next guest running and returns it. Undefined means that nothing can happen before the limit. */
export function startNextTurn(kernel: Kernel, bounds: Bounds): Space | undefined {
  const { world } = kernel;
  const { timeline, scheduler } = world;
  for (;;) {
    const eventNs = nextLiveEventNs(world);
    const limitNs = bounds.limitNs();
    const { running } = scheduler;
    const idle = !running && scheduler.queue.length === 0;
    if (eventNs < limitNs && (idle || eventNs <= scheduler.reachedNs)) {
      runNextEvents(kernel);
      continue;
    }
    if (idle || later(scheduler.reachedNs, timeline.nowNs) >= limitNs) return undefined;
    timeline.nowNs = later(timeline.nowNs, scheduler.reachedNs);

    if (running) {
      const canRun = running.idleUntilNs <= timeline.nowNs;
      if (canRun && timeline.nowNs < scheduler.preemptNs) {
        resume(kernel, running, limitNs);
        return running;
      }
      scheduler.running = undefined;
      if (canRun) enqueue(world, running);
      else armWake(world, running);
    }
    if (pickNext(world)) settle(kernel);
  }
}

/** When anything can next happen, if no input comes. */
export function nextActivityNs({ world }: Kernel): bigint {
  const { scheduler, timeline } = world;
  const eventNs = nextLiveEventNs(world);
  const busy = scheduler.running !== undefined || scheduler.queue.length > 0;
  return earlier(eventNs, busy ? later(scheduler.reachedNs, timeline.nowNs) : NEVER);
}
