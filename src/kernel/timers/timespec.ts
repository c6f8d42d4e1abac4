import { EINVAL } from '../../base/errno.ts';
import { toTimelineSpan } from '../../clock/clock.ts';
import { after, MICROSECOND, NEVER, SECOND } from '../../timeline/time.ts';
import { type Call, fail } from '../call.ts';

/** The unit of the second field: nanoseconds in a `timespec`, microseconds in a `timeval`. */
export const TIMESPEC = 1n;
export const TIMEVAL = MICROSECOND;

export function loadDuration(call: Call, address: number, unitNs = TIMESPEC): bigint {
  const bytes = call.load(address, 16);
  const seconds = bytes.readBigInt64LE(0);
  const fractionNs = bytes.readBigInt64LE(8) * unitNs;
  if (seconds < 0n || fractionNs < 0n || fractionNs >= SECOND) fail(EINVAL);
  return after(seconds * SECOND, fractionNs);
}

export function storeDuration(call: Call, address: number, durationNs: bigint, unitNs = TIMESPEC): void {
  const bytes = call.reserve(address, 16);
  bytes.writeBigInt64LE(durationNs / SECOND, 0);
  bytes.writeBigInt64LE((durationNs % SECOND) / unitNs, 8);
}

/** When a timeout runs out on the node's clock, counted from the call's first attempt. */
export function deadlineAfter(call: Call, timeoutNs: bigint): bigint {
  return after(call.startedNs, toTimelineSpan(call.process.node.clock, timeoutNs));
}

/** A null pointer means never. */
export function loadDeadline(call: Call, address: number, unitNs = TIMESPEC): bigint {
  return address ? deadlineAfter(call, loadDuration(call, address, unitNs)) : NEVER;
}

/** A negative timeout means never. */
export function millisecondsDeadline(call: Call, timeoutMs: number): bigint {
  return timeoutMs < 0 ? NEVER : deadlineAfter(call, BigInt(timeoutMs * 1e6));
}
