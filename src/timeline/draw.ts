// Draws for things that are numbered: packets, disk operations, turns. Each is a hash of its key and its number, so
// there is no generator to start, to copy or to tell of a reseed.
import { xxh64 } from '@node-rs/xxhash';
import type { Fate } from './fate.ts';

/** 53 random bits. */
export type DrawKey = number;

const WORD = 2 ** 32;

export function keyOf(purpose: string): DrawKey {
  return Number(xxh64(purpose) >> 11n);
}

/** Every bit of the input affects every bit of the result. */
function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** The key of the `n`th thing under a key. `n` may be a key too. */
export function subkey(key: DrawKey, n: number): DrawKey {
  const first = scramble(key ^ scramble(n ^ 0x9e3779b9));
  const second = scramble(first ^ (key / WORD) ^ scramble(n / WORD));
  return (second >>> 11) * WORD + (scramble(second ^ key) >>> 0);
}

/** In [0, 1). */
export function draw(key: DrawKey, n: number): number {
  return subkey(key, n) / 2 ** 53;
}

/** Draws 0, 1, 2 and so on. */
export function drawsOf(key: DrawKey): Fate {
  let n = 0;
  return () => draw(key, n++);
}
