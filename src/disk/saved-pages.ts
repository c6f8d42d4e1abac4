// Old contents of a file's pages, kept in a blob so that they do not grow the heap.
import { PAGE_BYTES, pageOf, pagesIn } from '../base/pages.ts';
import { putBytes, putZeros, readBytes } from './bytes.ts';
import type { RegularFile } from './inode.ts';
import { type BlobId, CHUNK_BYTES, type Storage } from './storage.ts';

/** The slot of a page that held only zeros. */
export const ZERO_SLOT = -1;

export interface SavedPages {
  blob: BlobId | undefined;
  /** Each page's slot in the blob, in the order of saving. */
  slots: Map<number, number>;
  slotsUsed: number;
}

export function createSavedPages(): SavedPages {
  return { blob: undefined, slots: new Map(), slotsUsed: 0 };
}

export function discardPages(storage: Storage, saved: SavedPages | undefined): void {
  if (saved?.blob !== undefined) storage.deleteBlob(saved.blob);
}

/** Saves consecutive pages, of which the last is padded with zeros. */
export function keepPages(storage: Storage, saved: SavedPages, firstPage: number, bytes: Uint8Array): void {
  saved.blob ??= storage.createBlob();
  storage.writeBlob(saved.blob, saved.slotsUsed * PAGE_BYTES, bytes);
  for (let index = 0; index < pagesIn(bytes.length); index++) saved.slots.set(firstPage + index, saved.slotsUsed++);
  if (bytes.length % PAGE_BYTES !== 0) storage.resizeBlob(saved.blob, saved.slotsUsed * PAGE_BYTES);
}

/** Saves those pages of the range that are not saved yet. */
export function saveRange(storage: Storage, saved: SavedPages, file: RegularFile, start: number, end: number): void {
  if (start >= end) return;
  const endPage = pagesIn(end);
  for (let page = pageOf(start); page < endPage; page++) {
    if (saved.slots.has(page)) continue;
    let count = 1;
    while (page + count < endPage && count * PAGE_BYTES < CHUNK_BYTES && !saved.slots.has(page + count)) count++;
    keepPages(storage, saved, page, readBytes(storage, file, page * PAGE_BYTES, count * PAGE_BYTES));
    page += count - 1;
  }
}

/** A copy of a saved page. */
export function savedPage(storage: Storage, saved: SavedPages, page: number): Uint8Array {
  const slot = saved.slots.get(page)!;
  if (slot === ZERO_SLOT) return new Uint8Array(PAGE_BYTES);
  return new Uint8Array(storage.readBlob(saved.blob!, slot * PAGE_BYTES, PAGE_BYTES));
}

/** Replaces a saved page by what the file holds now. */
export function refreshPage(storage: Storage, saved: SavedPages, file: RegularFile, page: number): void {
  const slot = saved.slots.get(page);
  if (slot === undefined) return;
  storage.writeBlob(saved.blob!, slot * PAGE_BYTES, readBytes(storage, file, page * PAGE_BYTES, PAGE_BYTES));
}

/** The saved pages that no longer match the file below `end`. */
export function changedPages(storage: Storage, saved: SavedPages, file: RegularFile, end: number): number[] {
  return [...saved.slots.keys()].filter((page) => {
    const countBytes = Math.min(PAGE_BYTES, end - page * PAGE_BYTES);
    if (countBytes <= 0) return false;
    const before = savedPage(storage, saved, page).subarray(0, countBytes);
    return Buffer.compare(before, readBytes(storage, file, page * PAGE_BYTES, countBytes)) !== 0;
  });
}

/** Puts back the part of a saved page that lies between `start` and `end` in the file. */
export function restorePage(
  storage: Storage,
  saved: SavedPages,
  file: RegularFile,
  page: number,
  end: number,
  start = 0,
) {
  const base = page * PAGE_BYTES;
  const from = Math.max(start, base);
  const to = Math.min(end, base + PAGE_BYTES);
  if (from >= to) return;
  if (saved.slots.get(page) === ZERO_SLOT) putZeros(storage, file, from, to);
  else putBytes(storage, file, from, savedPage(storage, saved, page).subarray(from - base, to - base));
}
