// What interval timers, POSIX timers and timerfds have in common.
import { EINVAL } from '../../base/errno.ts';
import { monotonicNs, wallNs } from '../../clock/clock.ts';
import { after, later, NEVER } from '../../timeline/time.ts';
import { type Call, fail } from '../call.ts';
import { loadDuration, storeDuration, TIMESPEC } from './timespec.ts';

const CLOCK_REALTIME = 0;
const CLOCK_MONOTONIC = 1;
const CLOCK_BOOTTIME = 7;
const TIMER_ABSTIME = 1;

export interface Countdown {
  wall: boolean;
  /** On the timeline. NEVER while it is disarmed. */
  dueNs: bigint;
  intervalNs: bigint;
}

export function createCountdown(clockId: number): Countdown {
  if (![CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME].includes(clockId)) fail(EINVAL);
  return { wall: clockId === CLOCK_REALTIME, dueNs: NEVER, intervalNs: 0n };
}

/** Returns how many times it has expired, and moves it past now. */
export function takeExpirations(countdown: Countdown, nowNs: bigint): bigint {
  const { dueNs, intervalNs } = countdown;
  if (nowNs < dueNs) return 0n;
  const count = intervalNs > 0n ? (nowNs - dueNs) / intervalNs + 1n : 1n;
  countdown.dueNs = intervalNs > 0n ? after(dueNs, count * intervalNs) : NEVER;
  return count;
}

export function remainingNs(countdown: Countdown, nowNs: bigint): bigint {
  const next = { ...countdown };
  takeExpirations(next, nowNs);
  return next.dueNs === NEVER ? 0n : next.dueNs - nowNs;
}

export function storeCountdown(call: Call, countdown: Countdown, address: number, unitNs = TIMESPEC): number {
  storeDuration(call, address, countdown.intervalNs, unitNs);
  storeDuration(call, address + 16, remainingNs(countdown, call.nowNs), unitNs);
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
  countdown.dueNs = valueNs === 0n ? NEVER : after(nowNs, later(valueNs - originNs, 0n));
  countdown.intervalNs = intervalNs;
}
