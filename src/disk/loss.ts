// What a power cut really did to a file, found by comparing it before and after.
import { readBytes } from './bytes.ts';
import type { RegularFile } from './inode.ts';
import { CHUNK_BYTES, type Storage } from './storage.ts';

export type Range = [start: number, end: number];

export interface Loss {
  wasBytes: number;
  sizeBytes: number;
  /** Each from its first byte that differs to its last. */
  changed: { start: number; end: number; isZeros: boolean }[];
  lostBytes: number;
}

/** Past this much, a range is told whole. */
const MOST_COMPARED_BYTES = 4 * CHUNK_BYTES;

function merged(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

/** `harm` may change the file's size, and its bytes within those ranges. */
export function lossFrom(storage: Storage, file: RegularFile, ranges: Range[], harm: () => void): Loss {
  const wasBytes = file.sizeBytes;
  let roomBytes = MOST_COMPARED_BYTES;
  const before = merged(ranges).map(([start, end]) => {
    const isCompared = end - start <= CHUNK_BYTES && (roomBytes -= end - start) >= 0;
    return {
      start,
      end,
      bytes: isCompared ? Uint8Array.from(readBytes(storage, file, start, end - start)) : undefined,
    };
  });
  harm();
  const { sizeBytes } = file;
  const changed = before.flatMap(({ start, end, bytes }) => {
    const lengthBytes = Math.min(end, wasBytes, sizeBytes) - start;
    const now = readBytes(storage, file, start, lengthBytes);
    const differs = (byte: number, at: number) => byte !== bytes?.[at];
    const first = now.findIndex(differs);
    const endAt = bytes ? now.findLastIndex(differs) + 1 : lengthBytes;
    return first < 0
      ? []
      : { start: start + first, end: start + endAt, isZeros: now.subarray(first, endAt).every((byte) => byte === 0) };
  });
  const lostBytes = changed.reduce((sum, { start, end }) => sum + end - start, Math.abs(wasBytes - sizeBytes));
  return { wasBytes, sizeBytes, changed, lostBytes };
}
