// Changes to directories that a power cut can still undo. Each entry persists whole or not at all.
// Under `ext4` they persist in one order. Under `posix` only entries that share an inode are ordered.
import { allocatedBytes } from './bytes.ts';
import type { Device } from './device.ts';
import type { Directory, Inode } from './inode.ts';
import { settle } from './lifetime.ts';
import type { Storage } from './storage.ts';
import { scheduleWriteback } from './writeback.ts';

// Committing early is always allowed, so these bounds can hide a bug but never invent one.
const MOST_ENTRIES = 4096;
const MOST_HELD_BYTES = 256 * 2 ** 20;

export interface Change {
  directory: Directory;
  name: string;
  before: Inode | undefined;
  after: Inode | undefined;
}

export interface JournalEntry {
  operation: 'create' | 'remove' | 'rename';
  sequence: number;
  atNs: bigint;
  changes: Change[];
  inodes: Inode[];
  /** The size of the files that it deletes, which must be kept until it commits. */
  heldBytes: number;
}

export interface Journal {
  entries: JournalEntry[];
  /** Truncations take a number too, since `ext4` orders them with the entries. */
  lastSequence: number;
  committedSequence: number;
  lastSynced?: { inode: Inode; sequence: number };
  heldBytes: number;
}

/** Records changes that have just been made. `orderedAfter` names more inodes whose earlier entries must persist first. */
export function record(
  storage: Storage,
  operation: JournalEntry['operation'],
  changes: Change[],
  orderedAfter: Inode[] = [],
): void {
  const { device } = changes[0]!.directory;
  if (device.kind !== 'disk') return;
  const { journal } = device;
  const inodes = [...orderedAfter];
  let heldBytes = 0;
  for (const { directory, before, after } of changes) {
    inodes.push(directory);
    if (before) inodes.push(before);
    if (after) inodes.push(after);
    if (before?.type === 'file' && before.links === 0) heldBytes += allocatedBytes(before);
  }
  for (const inode of inodes) inode.journalled++;
  const atNs = device.timeline.nowNs;
  journal.entries.push({ operation, sequence: ++journal.lastSequence, atNs, changes, inodes, heldBytes });
  journal.heldBytes += heldBytes;
  scheduleWriteback(device);
  if (journal.heldBytes > MOST_HELD_BYTES) commitThrough(storage, device, journal.lastSequence);
  else if (journal.entries.length > MOST_ENTRIES) {
    commitThrough(storage, device, journal.entries[MOST_ENTRIES / 2]!.sequence);
  }
}

export function retire(storage: Storage, journal: Journal, entry: JournalEntry): void {
  journal.heldBytes -= entry.heldBytes;
  for (const inode of entry.inodes) {
    inode.journalled--;
    settle(storage, inode);
  }
}

export function commitWhile(storage: Storage, { journal }: Device, due: (entry: JournalEntry) => boolean): void {
  const count = journal.entries.findIndex((entry) => !due(entry));
  for (const entry of journal.entries.splice(0, count < 0 ? Infinity : count)) {
    journal.committedSequence = entry.sequence;
    retire(storage, journal, entry);
  }
}

export function commitThrough(storage: Storage, device: Device, sequence: number): void {
  if (sequence <= device.journal.committedSequence) return;
  commitWhile(storage, device, (entry) => entry.sequence <= sequence);
  device.journal.committedSequence = sequence;
}

/**
 * What an fsync does for names under `posix`. A file's fsync does not promise its name, but PostgreSQL, among others,
 * counts on the name being there once it has synced something else as well, and Linux's file systems oblige.
 */
export function commitSynced(storage: Storage, inode: Inode): void {
  const { journal } = inode.device;
  const previous = journal.lastSynced;
  if (previous && previous.inode !== inode) commitEntriesOf(storage, previous.inode, previous.sequence);
  if (inode.type === 'directory') commitEntriesOf(storage, inode, journal.lastSequence);
  journal.lastSynced = { inode, sequence: journal.lastSequence };
}

/** Commits the inode's entries up to a point and all that they rest on, which includes its own creation. */
function commitEntriesOf(storage: Storage, synced: Inode, lastSequence: number): void {
  if (synced.journalled === 0) return;
  const { journal } = synced.device;
  const needed = new Set([synced]);
  const left: JournalEntry[] = [];
  for (const entry of journal.entries.reverse()) {
    if (entry.sequence <= lastSequence && entry.inodes.some((inode) => needed.has(inode))) {
      for (const inode of entry.inodes) needed.add(inode);
      retire(storage, journal, entry);
    } else left.push(entry);
  }
  journal.entries = left.reverse();
}
