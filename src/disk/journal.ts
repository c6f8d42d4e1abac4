// Changes to directories that a power cut can still undo. Each entry persists whole or not at all.
// They persist in order, except that under `posix` an fsync takes only the entries that it needs, as on btrfs.
import { SECOND } from '../timeline/time.ts';
import { allocatedBytes } from './bytes.ts';
import type { Device } from './device.ts';
import type { Directory, Inode } from './inode.ts';
import { settle } from './lifetime.ts';
import type { Storage } from './storage.ts';
import { scheduleWriteback } from './writeback.ts';

// Committing early is always allowed, so these bounds can hide a bug but never invent one.
const MOST_ENTRIES = 4096;
const MOST_HELD_BYTES = 256 * 2 ** 20;
const EXT4_COMMIT_INTERVAL_NS = 5n * SECOND;

export type NameOperation = 'create' | 'remove' | 'rename';

export interface Change {
  directory: Directory;
  name: string;
  before: Inode | undefined;
  after: Inode | undefined;
  /** It gives a new inode its first name. */
  isBirth: boolean;
  /** Of an old file that leaves for another directory. When that is synced, btrfs writes only the arrival. */
  mayLinger?: boolean;
}

export interface JournalEntry {
  /** A `step` changes no name. It holds the place of a change to a file's size. */
  operation: NameOperation | 'step';
  sequence: number;
  atNs: bigint;
  changes: Change[];
  /** Other inodes whose earlier entries must persist first. */
  orderedAfter: Inode[];
  inodes: Inode[];
  /** The size of the files that it deletes, which must be kept until it commits. */
  heldBytes: number;
}

export interface Journal {
  entries: JournalEntry[];
  lastSequence: number;
  committedSequence: number;
  heldBytes: number;
}

/** Records changes that have just been made, and returns their place in the order. */
export function record(
  storage: Storage,
  device: Device,
  operation: JournalEntry['operation'],
  changes: Change[] = [],
  orderedAfter: Inode[] = [],
): number {
  if (device.kind !== 'disk') return 0;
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
  journal.entries.push({ operation, sequence: ++journal.lastSequence, atNs, changes, orderedAfter, inodes, heldBytes });
  journal.heldBytes += heldBytes;
  scheduleWriteback(device);
  if (journal.heldBytes > MOST_HELD_BYTES) commitThrough(storage, device, journal.lastSequence);
  else if (journal.entries.length > MOST_ENTRIES) {
    commitThrough(storage, device, journal.entries[MOST_ENTRIES / 2]!.sequence);
  }
  return journal.lastSequence;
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

/** Done only when it matters, so that ext4's short interval costs no event. */
export function commitAged(storage: Storage, device: Device): void {
  if (device.model !== 'ext4') return;
  commitWhile(storage, device, (entry) => entry.atNs <= device.timeline.nowNs - EXT4_COMMIT_INTERVAL_NS);
}
