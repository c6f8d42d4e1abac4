// The `split` fault: a write arrives as several reads, or waits for the next one.
import { drawInteger, drawMagnitude, type Fate } from '../../timeline/fate.ts';
import { later, MILLISECOND } from '../../timeline/time.ts';
import { faultFate } from '../lane.ts';
import type { Network } from '../network.ts';
import type { Path } from './connection.ts';

const JOIN_PROBABILITY = 0.25;
const MOST_CUTS = 64;
// Long enough for a guest to wake, read and go back to waiting.
const SHORTEST_GAP_NS = 300_000;
const LONGEST_GAP_NS = 3_000_000;
// Past this, writes join the queue uncut, or a busy stream would fall behind without bound.
const LONGEST_LAG_NS = 50n * MILLISECOND;

export interface Piece {
  bytes: Uint8Array;
  arrivalNs: bigint;
}

function drawGap(draw: Fate): bigint {
  return BigInt(Math.round(drawMagnitude(draw, SHORTEST_GAP_NS, LONGEST_GAP_NS)));
}

/** Where the pieces end, in order. */
function drawEnds(draw: Fate, sizeBytes: number): number[] {
  const cuts = Math.floor(drawMagnitude(draw, 1, Math.min(4 * sizeBytes, MOST_CUTS)));
  const offsets = Array.from({ length: cuts }, () => 1 + drawInteger(draw, sizeBytes - 1));
  return [...new Set([...offsets, sizeBytes])].sort((a, b) => a - b);
}

export function splitSegment(network: Network, path: Path, bytes: Uint8Array, arrivalNs: bigint): Piece[] {
  const id = path.link.splitBy[0]!;
  const draw = faultFate(network.timeline, path.lane, id);
  network.firedIds.add(id);
  if (path.lastArrivalNs - arrivalNs > LONGEST_LAG_NS) return [{ bytes, arrivalNs }];
  if (draw() < JOIN_PROBABILITY) {
    // It arrives with an earlier write that is still under way, or else is held back for a later one.
    return [{ bytes, arrivalNs: path.lastArrivalNs >= arrivalNs ? arrivalNs : arrivalNs + drawGap(draw) }];
  }
  let atNs = later(arrivalNs, path.lastArrivalNs);
  return drawEnds(draw, bytes.length).map((end, index, ends) => {
    atNs += drawGap(draw);
    return { bytes: bytes.subarray(ends[index - 1] ?? 0, end), arrivalNs: atNs };
  });
}
