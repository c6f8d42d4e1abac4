// What a file's data and size were when they were last durable.
// Only a page's durable and newest contents are known, so a cut never shows a version in between.
import { PAGE_BYTES, pageOf, pagesIn, roundUpToPage } from '../base/pages.ts';
import { readBytes } from './bytes.ts';
import type { RegularFile } from './inode.ts';
import { commitAged, commitThrough, record } from './journal.ts';
import {
  changedPages,
  createSavedPages,
  discardPages,
  keepPages,
  refreshPage,
  savedPage,
  type SavedPages,
  saveRange,
  ZERO_SLOT,
} from './saved-pages.ts';
import type { Storage } from './storage.ts';
import { DIRTY_EXPIRY_NS, scheduleWriteback } from './writeback.ts';

export const SECTOR_BYTES = 512;
/** A file with more old data than this is written back at once, as Linux does when too much is dirty. */
const MOST_SAVED_BYTES = 256 * 2 ** 20;
const MOST_SIZES = 256;

interface JournalledSize {
  sequence: number;
  sizeBytes: number;
}

export interface Unsynced {
  sinceNs: bigint;
  durableBytes: number;
  /** The smallest that the file has been. Whatever lies above was appended, and needs no old copy. */
  floorBytes: number;
  /** Some of the sizes that it had on its way up from the floor. */
  sizes: number[];
  saved: SavedPages;
  /** Places in the journal's order: the last write, the last cut below the floor, and the last change of size. */
  writtenAt: number;
  truncatedAt: number;
  resizedAt: number;
  /** Sizes up to which ext4 has begun to write it, so that their commit brings the data too. */
  flushes: JournalledSize[];
  /** Appends inside the last block on disk, whose sizes ext4 journals without waiting for their data. */
  tails: JournalledSize[];
  /** The last write that crossed a sector boundary. */
  tearable: { start: number; end: number } | undefined;
  liedAbout: boolean;
}

function begin(storage: Storage, file: RegularFile): Unsynced {
  const unsynced: Unsynced = {
    sinceNs: file.device.timeline.nowNs,
    durableBytes: file.sizeBytes,
    floorBytes: file.sizeBytes,
    sizes: [],
    saved: createSavedPages(),
    writtenAt: 0,
    truncatedAt: 0,
    resizedAt: 0,
    flushes: [],
    tails: [],
    tearable: undefined,
    liedAbout: false,
  };
  file.device.unsynced.set(file, unsynced);
  // Stores through a mapping cannot be seen, so any page may be about to change.
  if (file.mappings) saveRange(storage, unsynced.saved, file, 0, file.sizeBytes);
  return unsynced;
}

/** Prepares for a change to the range. Returns nothing if the change will be durable at once. */
export function preserve(storage: Storage, file: RegularFile, start: number, end: number): Unsynced | undefined {
  const { device } = file;
  if (device.kind !== 'disk') return undefined;
  let unsynced = device.unsynced.get(file);
  if (unsynced && unsynced.flushes.length > 0) {
    commitAged(storage, device);
    completeFlushes(storage, unsynced, device.journal.committedSequence);
  }
  if (unsynced && file.mappings && isExpired(file, unsynced)) {
    writeBackFile(storage, file);
    unsynced = device.unsynced.get(file);
  }
  const savedBytes = (unsynced?.saved.slotsUsed ?? 0) * PAGE_BYTES;
  const floorBytes = unsynced?.floorBytes ?? file.sizeBytes;
  if ((file.mappings ? floorBytes : savedBytes + Math.min(end, floorBytes) - start) > MOST_SAVED_BYTES) {
    commitThrough(storage, device, device.journal.lastSequence);
    persistData(storage, file);
    return undefined;
  }
  unsynced ??= begin(storage, file);
  unsynced.writtenAt = device.journal.lastSequence;
  saveRange(storage, unsynced.saved, file, start, Math.min(end, floorBytes));
  scheduleWriteback(device);
  return unsynced;
}

export function isExpired(file: RegularFile, unsynced: Unsynced): boolean {
  return file.device.timeline.nowNs - unsynced.sinceNs >= DIRTY_EXPIRY_NS;
}

export function beforeWrite(storage: Storage, file: RegularFile, start: number, end: number): void {
  // A page that is dirtied again gets written whole, with what an earlier fsync failed to write.
  if (file.dropped) for (let page = pageOf(start); page < pagesIn(end); page++) file.dropped.slots.delete(page);
  const unsynced = preserve(storage, file, start, end);
  if (!unsynced) return;
  if (Math.floor(start / SECTOR_BYTES) < Math.floor((end - 1) / SECTOR_BYTES)) unsynced.tearable = { start, end };
  if (end <= file.sizeBytes) return;
  if (start > file.sizeBytes) file.isSparse = true;
  const blockEnd = roundUpToPage(unsynced.flushes.at(-1)?.sizeBytes ?? unsynced.floorBytes);
  if (file.device.model === 'ext4' && !file.isSparse && start < blockEnd && file.sizeBytes < blockEnd) {
    unsynced.tails.push({ sequence: record(storage, file.device, 'step'), sizeBytes: Math.min(end, blockEnd) });
  }
  noteGrowth(file, unsynced);
}

export function beforeResize(storage: Storage, file: RegularFile, sizeBytes: number): void {
  if (sizeBytes === file.sizeBytes) return;
  if (sizeBytes > file.sizeBytes) file.isSparse = true;
  else if (sizeBytes === 0) file.isSparse = false;
  if (file.dropped && sizeBytes < file.sizeBytes) {
    for (const page of file.dropped.slots.keys()) if (page >= pageOf(sizeBytes)) file.dropped.slots.delete(page);
  }
  const unsynced = preserve(storage, file, sizeBytes, file.sizeBytes);
  if (!unsynced) return;
  if (sizeBytes > file.sizeBytes) return noteGrowth(file, unsynced);
  unsynced.sizes = [];
  unsynced.tails = [];
  // A version that is cut before its commit need never reach the disk.
  unsynced.flushes = sizeBytes === 0 ? [] : unsynced.flushes.map((flush) => cutTo(flush, sizeBytes));
  unsynced.tearable = undefined;
  if (sizeBytes >= unsynced.floorBytes) return;
  unsynced.floorBytes = sizeBytes;
  unsynced.truncatedAt = unsynced.resizedAt = record(storage, file.device, 'step');
}

function cutTo({ sequence, sizeBytes }: JournalledSize, mostBytes: number): JournalledSize {
  return { sequence, sizeBytes: Math.min(sizeBytes, mostBytes) };
}

/** What ext4 does for a file that replaces another: it starts to write it, and the next commit waits for that. */
export function flushWithJournal(storage: Storage, file: RegularFile): void {
  const unsynced = file.device.model === 'ext4' ? file.device.unsynced.get(file) : undefined;
  const { sizeBytes } = file;
  if (!unsynced || sizeBytes === (unsynced.flushes.at(-1)?.sizeBytes ?? unsynced.floorBytes)) return;
  unsynced.flushes.push({ sequence: record(storage, file.device, 'step'), sizeBytes });
}

/** Takes what was flushed up to this place in the journal as durable. */
export function completeFlushes(storage: Storage, unsynced: Unsynced, journalEnd: number): void {
  const count = unsynced.flushes.findLastIndex(({ sequence }) => sequence <= journalEnd) + 1;
  const sizeBytes = unsynced.flushes.splice(0, count).at(-1)?.sizeBytes;
  if (sizeBytes === undefined) return;
  discardPages(storage, unsynced.saved);
  unsynced.saved = createSavedPages();
  unsynced.durableBytes = unsynced.floorBytes = sizeBytes;
  unsynced.sizes = unsynced.sizes.filter((size) => size > sizeBytes);
  if (unsynced.tearable && unsynced.tearable.start < sizeBytes) unsynced.tearable = undefined;
}

export function isResized(file: RegularFile, unsynced: Unsynced): boolean {
  return unsynced.floorBytes < Math.max(unsynced.durableBytes, file.sizeBytes);
}

/** The kernel's own writing, after which a new size is committed in order with everything else. */
export function writeBackFile(storage: Storage, file: RegularFile): void {
  commitThrough(storage, file.device, file.device.unsynced.get(file)?.resizedAt ?? 0);
  persistData(storage, file);
}

function noteGrowth(file: RegularFile, unsynced: Unsynced): void {
  if (unsynced.sizes.length === MOST_SIZES) unsynced.sizes = unsynced.sizes.filter((_, index) => index % 2 === 0);
  unsynced.sizes.push(file.sizeBytes);
  unsynced.resizedAt = file.device.journal.lastSequence;
}

/** Makes the file's data and size durable. Its name is its directory's business. */
export function persistData(storage: Storage, file: RegularFile): void {
  const { device } = file;
  const unsynced = device.unsynced.get(file);
  if (!unsynced) return;
  device.unsynced.delete(file);
  discardPages(storage, unsynced.saved);
  if (file.mappings && file.sizeBytes <= MOST_SAVED_BYTES) begin(storage, file);
}

/** As `persistData`, but other pages stay dirty unless the size has to be written too. */
export function persistRange(storage: Storage, file: RegularFile, start: number, end: number): void {
  const unsynced = file.device.unsynced.get(file);
  if (!unsynced) return;
  if (isResized(file, unsynced)) return persistData(storage, file);
  const endPage = pagesIn(Math.min(end, file.sizeBytes));
  for (let page = pageOf(start); page < endPage; page++) refreshPage(storage, unsynced.saved, file, page);
}

/** After a failed fsync Linux marks the pages clean: reads still see them, but no later fsync writes them. */
export function dropDirtyPages(storage: Storage, file: RegularFile): void {
  const unsynced = file.device.unsynced.get(file);
  if (!unsynced) return;
  const { saved, floorBytes } = unsynced;
  const dropped = (file.dropped ??= createSavedPages());
  file.failedWritebacks = (file.failedWritebacks ?? 0) + 1;
  const dropBelowFloor = (page: number, bytes: Uint8Array) =>
    keepPages(storage, dropped, page, bytes.subarray(0, floorBytes - page * PAGE_BYTES));
  const overwritten = new Set(changedPages(storage, saved, file, floorBytes));
  for (const page of overwritten) dropBelowFloor(page, savedPage(storage, saved, page));
  if (file.sizeBytes > floorBytes) {
    const edge = pageOf(floorBytes);
    if (!overwritten.has(edge)) dropBelowFloor(edge, readBytes(storage, file, edge * PAGE_BYTES, PAGE_BYTES));
    for (let page = pagesIn(floorBytes); page < pagesIn(file.sizeBytes); page++) dropped.slots.set(page, ZERO_SLOT);
  }
  writeBackFile(storage, file);
}
