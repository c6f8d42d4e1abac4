import { later } from '../timeline/time.ts';

const MILLION = 1_000_000n;

/** A node's two clocks, as functions of the timeline. As on Linux, drift slews both, and only the wall clock steps. */
export interface Clock {
  /** At `baseNs` on the timeline, the wall clock read `wallBaseNs` and the monotonic one `baseNs - bootNs`. */
  baseNs: bigint;
  wallBaseNs: bigint;
  bootNs: bigint;
  driftPartsPerMillion: bigint;
  /** What the faults in force add up to, which may be more than a clock can lose. */
  askedDrift: number;
}

export function createClock(wallAtZeroNs: bigint, monotonicAtZeroNs = 0n): Clock {
  return { bootNs: -monotonicAtZeroNs, baseNs: 0n, wallBaseNs: wallAtZeroNs, driftPartsPerMillion: 0n, askedDrift: 0 };
}

/** How long a stretch of the timeline seems to the node. */
export function toNodeSpan({ driftPartsPerMillion }: Clock, spanNs: bigint): bigint {
  return driftPartsPerMillion === 0n ? spanNs : spanNs + (spanNs * driftPartsPerMillion) / MILLION;
}

/** The stretch after which the node's clocks have surely moved that far, whatever they round away. */
export function toTimelineSpan({ driftPartsPerMillion }: Clock, nodeSpanNs: bigint): bigint {
  if (driftPartsPerMillion === 0n || nodeSpanNs <= 0n) return nodeSpanNs;
  return ((nodeSpanNs + 2n) * MILLION) / (MILLION + driftPartsPerMillion) + 1n;
}

export function wallNs(clock: Clock, nowNs: bigint): bigint {
  return clock.wallBaseNs + toNodeSpan(clock, nowNs - clock.baseNs);
}

export function monotonicNs(clock: Clock, nowNs: bigint): bigint {
  return clock.baseNs - clock.bootNs + toNodeSpan(clock, nowNs - clock.baseNs);
}

export function stepClock(clock: Clock, nowNs: bigint, byNs: bigint): void {
  clock.wallBaseNs = later(wallNs(clock, nowNs) + byNs, 0n);
  clock.bootNs = nowNs - monotonicNs(clock, nowNs);
  clock.baseNs = nowNs;
}

export function addDrift(clock: Clock, nowNs: bigint, partsPerMillion: number): void {
  stepClock(clock, nowNs, 0n);
  clock.askedDrift += partsPerMillion;
  clock.driftPartsPerMillion = later(BigInt(Math.round(clock.askedDrift)), 1n - MILLION);
}

export function restartMonotonic(clock: Clock, nowNs: bigint): void {
  stepClock(clock, nowNs, 0n);
  clock.bootNs = nowNs;
}
