// The parts of a file that take up space, so that overwriting needs none and filling a hole does.
import { countBelow } from '../base/numbers.ts';

export interface Extents {
  /** Ascending bounds: the first start, its end, the next start... */
  bounds: number[];
  totalBytes: number;
}

export function createExtents(sizeBytes: number): Extents {
  return { bounds: sizeBytes > 0 ? [0, sizeBytes] : [], totalBytes: sizeBytes };
}

/** How many bounds are at or below the offset. An odd count means that the offset is inside an extent. */
const rank = (bounds: number[], offset: number) => countBelow(bounds, offset + 1);

export function setExtent(extents: Extents, start: number, end: number, allocated: boolean): void {
  if (start >= end) return;
  const { bounds } = extents;
  const first = rank(bounds, start - 1);
  const last = rank(bounds, end);
  for (let index = first, from = start; index <= last; index++) {
    const to = index === last ? end : bounds[index]!;
    if (index % 2 === 1) extents.totalBytes -= to - from;
    from = to;
  }
  if (allocated) extents.totalBytes += end - start;
  // An append only moves the last bound.
  if (allocated && first % 2 === 1 && first === last - 1) return void (bounds[first] = end);
  const edges: number[] = [];
  if ((first % 2 === 1) !== allocated) edges.push(start);
  if ((last % 2 === 1) !== allocated) edges.push(end);
  bounds.splice(first, last - first, ...edges);
}

/** How much of the range, from its start, can be written with this much free space. */
export function affordableBytes({ bounds }: Extents, start: number, end: number, freeBytes: number): number {
  for (let index = rank(bounds, start), from = start; from < end; index++) {
    const to = Math.min(end, bounds[index] ?? end);
    if (index % 2 === 0) {
      if (to - from > freeBytes) return from + freeBytes - start;
      freeBytes -= to - from;
    }
    from = to;
  }
  return end - start;
}
