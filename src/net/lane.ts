// A numbered series of packets. The fate of each depends only on the seed, the lane's key and the packet's number.

import { type DrawKey, drawsOf, keyOf, subkey } from '../timeline/draw.ts';
import type { Fate } from '../timeline/fate.ts';
import type { Timeline } from '../timeline/timeline.ts';

export interface Lane {
  key: DrawKey;
  /** The number of the current packet. */
  sequence: number;
}

export function createLane(name: string): Lane {
  return { key: keyOf(name), sequence: -1 };
}

export function packetKey({ seedKey }: Timeline, { key, sequence }: Lane): DrawKey {
  return subkey(subkey(seedKey, key), sequence);
}

/** A fault's own draws for the current packet. */
export function faultFate(timeline: Timeline, lane: Lane, purpose: string): Fate {
  return drawsOf(subkey(packetKey(timeline, lane), keyOf(purpose)));
}
