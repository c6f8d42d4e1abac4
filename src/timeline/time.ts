export const MICROSECOND = 1_000n;
export const MILLISECOND = 1_000_000n;
export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

/** Later than every event. Deadlines saturate here, so that they fit the wire's signed 64 bits. */
export const NEVER = 2n ** 63n - 1n;

export function after(startNs: bigint, delayNs: bigint): bigint {
  return earlier(startNs + delayNs, NEVER);
}

export function earlier(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function later(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}
