/** A node's two clocks, as functions of the timeline. */
export interface Clock {
  /** When the node last booted, which is where its monotonic clock reads zero. */
  bootNs: bigint;
  /** The wall clock read `wallBaseNs` at `baseNs` on the timeline, and has drifted since. */
  baseNs: bigint;
  wallBaseNs: bigint;
  driftPartsPerMillion: bigint;
}

export function createClock(wallAtZeroNs: bigint): Clock {
  return { bootNs: 0n, baseNs: 0n, wallBaseNs: wallAtZeroNs, driftPartsPerMillion: 0n };
}

export function wallNs(clock: Clock, nowNs: bigint): bigint {
  const elapsedNs = nowNs - clock.baseNs;
  return clock.wallBaseNs + elapsedNs + (elapsedNs / 1_000_000n) * clock.driftPartsPerMillion;
}

export function monotonicNs(clock: Clock, nowNs: bigint): bigint {
  return nowNs - clock.bootNs;
}

export function stepClock(clock: Clock, nowNs: bigint, byNs: bigint): void {
  const steppedNs = wallNs(clock, nowNs) + byNs;
  clock.wallBaseNs = steppedNs > 0n ? steppedNs : 0n;
  clock.baseNs = nowNs;
}

export function setDrift(clock: Clock, nowNs: bigint, partsPerMillion: number): void {
  stepClock(clock, nowNs, 0n);
  clock.driftPartsPerMillion = BigInt(Math.round(partsPerMillion));
}
