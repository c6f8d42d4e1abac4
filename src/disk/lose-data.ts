// What a power cut does to one file's unsynced data.
import { PAGE_BYTES, pageOf, pagesIn, roundUpToPage } from '../base/pages.ts';
import { drawInteger, drawOne, type Fate } from '../timeline/fate.ts';
import { putZeros, setSize } from './bytes.ts';
import type { RegularFile } from './inode.ts';
import { type Loss, lossFrom, type Range } from './loss.ts';
import { changedPages, restorePage } from './saved-pages.ts';
import type { Storage } from './storage.ts';
import { SECTOR_BYTES, type Unsynced } from './unsynced.ts';

export type Kept = 'nothing' | 'all' | 'prefix' | 'reordered' | 'torn';

/** What is left of a file: its size, and the ranges below that size which did not reach the disk. */
interface Remains {
  sizeBytes: number;
  lost: Range[];
}

export const rangeOf = (page: number): Range => [page * PAGE_BYTES, (page + 1) * PAGE_BYTES];

/** `journalEnd` is the last journal sequence that survived. */
export function loseData(
  storage: Storage,
  file: RegularFile,
  unsynced: Unsynced,
  kept: Kept,
  draw: Fate,
  journalEnd: number,
): Loss {
  const { saved, durableBytes, floorBytes } = unsynced;
  const overwritten = changedPages(storage, saved, file, floorBytes);
  if (floorBytes < durableBytes && unsynced.truncatedAt > journalEnd) {
    return lossFrom(storage, file, [...overwritten.map(rangeOf), [floorBytes, durableBytes]], () => {
      setSize(storage, file, durableBytes);
      for (const page of saved.slots.keys()) restorePage(storage, saved, file, page, durableBytes);
    });
  }

  const remains = drawRemains(file, unsynced, overwritten, kept, draw);
  if (unsynced.resizedAt > journalEnd) remains.sizeBytes = floorBytes;
  const tailBytes = unsynced.tails.findLast(({ sequence }) => sequence <= journalEnd)?.sizeBytes ?? 0;
  if (tailBytes > remains.sizeBytes) {
    remains.lost.push([remains.sizeBytes, tailBytes]);
    remains.sizeBytes = tailBytes;
  }
  return lossFrom(storage, file, remains.lost, () => leave(storage, file, unsynced, remains));
}

function leave(storage: Storage, file: RegularFile, { saved, floorBytes }: Unsynced, remains: Remains): void {
  setSize(storage, file, remains.sizeBytes);
  for (const [start, limit] of remains.lost) {
    const end = Math.min(limit, remains.sizeBytes);
    const oldEnd = Math.min(end, floorBytes);
    for (let page = pageOf(start); page < pagesIn(oldEnd); page++) {
      if (saved.slots.has(page)) restorePage(storage, saved, file, page, oldEnd, start);
    }
    putZeros(storage, file, Math.max(start, floorBytes), end);
  }
}

function drawRemains(file: RegularFile, unsynced: Unsynced, overwritten: number[], kept: Kept, draw: Fate): Remains {
  const { floorBytes } = unsynced;
  switch (kept) {
    case 'all':
      return { sizeBytes: file.sizeBytes, lost: [] };
    case 'nothing':
      return { sizeBytes: floorBytes, lost: overwritten.map(rangeOf) };
    case 'torn':
      return tear(file, unsynced, draw);
    case 'prefix': {
      const sizeBytes = drawShorterSize(file, unsynced, draw);
      const lost = sizeBytes > floorBytes ? [] : overwritten.slice(drawInteger(draw, overwritten.length));
      return { sizeBytes, lost: lost.map(rangeOf) };
    }
    case 'reordered':
      return reorder(file, unsynced, overwritten, draw);
  }
}

/** A size that the file once had, or the end of one of its new pages. */
function drawShorterSize(file: RegularFile, { floorBytes, sizes }: Unsynced, draw: Fate): number {
  const sizeBytes = drawOne(draw, [floorBytes, ...sizes]);
  const pageEnd = pageOf(floorBytes + drawInteger(draw, file.sizeBytes - floorBytes)) * PAGE_BYTES;
  return draw() < 0.5 && pageEnd > floorBytes ? pageEnd : sizeBytes;
}

function reorder(file: RegularFile, unsynced: Unsynced, overwritten: number[], draw: Fate): Remains {
  const { floorBytes } = unsynced;
  // In ordered mode a size is written only after the data below it, so appends leave no holes.
  const ordered = file.device.model === 'ext4';
  let sizeBytes = ordered || draw() < 0.25 ? drawShorterSize(file, unsynced, draw) : file.sizeBytes;
  if (!ordered && draw() < 0.2) sizeBytes = Math.min(sizeBytes, roundUpToPage(floorBytes));
  const pages = new Set(overwritten);
  if (sizeBytes > floorBytes) {
    if (ordered) pages.delete(pageOf(floorBytes));
    else for (const page of appendedPages(file, floorBytes, sizeBytes)) pages.add(page);
  }
  return { sizeBytes, lost: [...pages].filter(() => draw() < 0.5).map(rangeOf) };
}

/** Holes are left out: there is nothing in them to lose, and they can be vast. */
function* appendedPages(file: RegularFile, start: number, end: number): Generator<number> {
  const bounds = file.extents?.bounds ?? [];
  for (let index = 0; index < bounds.length; index += 2) {
    const from = Math.max(start, bounds[index]!);
    const to = Math.min(end, bounds[index + 1]!);
    for (let page = pageOf(from); from < to && page < pagesIn(to); page++) yield page;
  }
}

function tear(file: RegularFile, { tearable, floorBytes }: Unsynced, draw: Fate): Remains {
  const { start, end } = tearable!;
  const firstSector = Math.floor(start / SECTOR_BYTES) + 1;
  const at = (firstSector + drawInteger(draw, Math.ceil(end / SECTOR_BYTES) - firstSector)) * SECTOR_BYTES;
  const lostEnd = roundUpToPage(end);
  return { sizeBytes: lostEnd > floorBytes ? Math.max(at, floorBytes) : file.sizeBytes, lost: [[at, lostEnd]] };
}
