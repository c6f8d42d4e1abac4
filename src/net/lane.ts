// A numbered series of packets. The fate of each depends only on the seed, the lane's key and the packet's number.
import { type Fate, fate } from '../timeline/fate.ts';

// A keyed stream costs as much as dozens of draws, so one serves a block of packets.
const BLOCK_PACKETS = 32;

export interface Lane {
  key: string;
  /** The number of the current packet. */
  sequence: number;
  /** For each packet of the current block: a draw for its delay, then one for its loss. */
  draws: number[];
  drawsSeed: bigint | undefined;
}

export function createLane(key: string): Lane {
  return { key, sequence: -1, draws: [], drawsSeed: undefined };
}

export function nextPacket(lane: Lane, seed: bigint): void {
  if (++lane.sequence % BLOCK_PACKETS !== 0 && lane.drawsSeed === seed) return;
  const draw = fate(seed, `${lane.key}:${Math.floor(lane.sequence / BLOCK_PACKETS)}`);
  for (let index = 0; index < 2 * BLOCK_PACKETS; index++) lane.draws[index] = draw();
  lane.drawsSeed = seed;
}

export function delayDraw(lane: Lane): number {
  return lane.draws[2 * (lane.sequence % BLOCK_PACKETS)]!;
}

export function lossDraw(lane: Lane): number {
  return lane.draws[2 * (lane.sequence % BLOCK_PACKETS) + 1]!;
}

/** A fault's own draws for the current packet. */
export function faultFate(lane: Lane, seed: bigint, purpose: string): Fate {
  return fate(seed, `${purpose}:${lane.key}:${lane.sequence}`);
}
