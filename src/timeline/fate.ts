import tychei from 'seedrandom/lib/tychei.js';

/** Successive draws in [0, 1) for one purpose. */
export type Fate = () => number;

/** A stream, for what is drawn at one go. It depends only on the seed and its purpose, so no fault disturbs another. */
export function fate(seed: bigint, purpose: string): Fate {
  return tychei(`${seed}:${purpose}`);
}

export function drawInteger(draw: Fate, bound: number): number {
  return Math.floor(draw() * bound);
}

export function drawOne<Item>(draw: Fate, items: readonly Item[]): Item {
  return items[drawInteger(draw, items.length)]!;
}

export function drawBits64(draw: Fate): bigint {
  return (BigInt(drawInteger(draw, 2 ** 32)) << 32n) | BigInt(drawInteger(draw, 2 ** 32));
}

/** Each order of magnitude between the bounds is equally likely. */
export function drawMagnitude(draw: Fate, low: number, high: number): number {
  return low * (high / low) ** draw();
}
