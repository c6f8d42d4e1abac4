// What interval timers, POSIX timers and timerfds have in common.
import { EINVAL } from '../../base/errno.ts';
import { monotonicNs, toNodeSpan, toTimelineSpan, wallNs } from '../../clock/clock.ts';
import { after, later, NEVER } from '../../timeline/time.ts';
import { type Call, fail } from '../call.ts';
import { deadlineAfter, loadDuration, storeDuration, TIMESPEC } from './timespec.ts';

const CLOCK_REALTIME = 0;
const CLOCK_MONOTONIC = 1;
const CLOCK_BOOTTIME = 7;
const TIMER_ABSTIME = 1;

export interface Countdown {
  wall: boolean;
  /** On the timeline. NEVER while it is disarmed. */
  dueNs: bigint;
  /** The same interval on the node's clock and on the timeline. */
  intervalNs: bigint;
  periodNs: bigint;
  /** It waits for a time of day, and so moves when the wall clock steps. */
  isOnWallClock: boolean;
}

export function createCountdown(clockId: number): Countdown {
  if (![CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME].includes(clockId)) fail(EINVAL);
  return { wall: clockId === CLOCK_REALTIME, dueNs: NEVER, intervalNs: 0n, periodNs: 0n, isOnWallClock: false };
}

/** Returns how many times it has expired, and moves it past now. */
export function takeExpirations(countdown: Countdown, nowNs: bigint): bigint {
  const { dueNs, periodNs } = countdown;
  if (nowNs < dueNs) return 0n;
  const count = periodNs > 0n ? (nowNs - dueNs) / periodNs + 1n : 1n;
  countdown.dueNs = periodNs > 0n ? after(dueNs, count * periodNs) : NEVER;
  return count;
}

export function remainingNs(countdown: Countdown, { nowNs, process }: Call): bigint {
  const next = { ...countdown };
  takeExpirations(next, nowNs);
  return next.dueNs === NEVER ? 0n : toNodeSpan(process.node.clock, next.dueNs - nowNs);
}

export function storeCountdown(call: Call, countdown: Countdown, address: number, unitNs = TIMESPEC): number {
  storeDuration(call, address, countdown.intervalNs, unitNs);
  storeDuration(call, address + 16, remainingNs(countdown, call), unitNs);
  return 0;
}

/** The new and the old value are the arguments at `valueArg` and after it. */
export function setCountdown(call: Call, countdown: Countdown, flags: number, valueArg: number, unitNs = TIMESPEC) {
  const { nowNs } = call;
  const { clock } = call.process.node;
  const address = call.long(valueArg);
  const intervalNs = loadDuration(call, address, unitNs);
  const valueNs = loadDuration(call, address + 16, unitNs);
  if (call.long(valueArg + 1)) storeCountdown(call, countdown, call.long(valueArg + 1), unitNs);
  const originNs = flags & TIMER_ABSTIME ? (countdown.wall ? wallNs : monotonicNs)(clock, nowNs) : 0n;
  countdown.dueNs = valueNs === 0n ? NEVER : deadlineAfter(call, later(valueNs - originNs, 0n));
  countdown.periodNs = toTimelineSpan(clock, intervalNs);
  countdown.isOnWallClock = countdown.wall && (flags & TIMER_ABSTIME) !== 0;
  countdown.intervalNs = intervalNs;
}
