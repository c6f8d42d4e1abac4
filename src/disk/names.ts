// What guests do to directories. Callers have checked that the change is allowed.
import { wallNs } from '../clock/clock.ts';
import { ancestry, lookup, setEntry } from './directory.ts';
import { fateKeyOf } from './fates.ts';
import { type FileSystem, timeOf } from './file-system.ts';
import {
  createInode,
  type Directory,
  type Inode,
  inodeNumber,
  markChanged,
  markModified,
  type Shape,
} from './inode.ts';
import { type Change, type NameOperation, record } from './journal.ts';
import { settle } from './lifetime.ts';
import type { Storage } from './storage.ts';
import { flushWithJournal } from './unsynced.ts';
import { DIRTY_EXPIRY_NS } from './writeback.ts';

export interface Name {
  parent: Directory;
  name: string;
}

/** A new inode for this place. It has no name until `addName`. */
export function makeInode<S extends Shape>(files: FileSystem, { parent, name }: Name, shape: S) {
  const birth = `${parent.created++}:${name}`;
  const inode = createInode(parent.device, `${parent.number}:${birth}`, shape, timeOf(files));
  inode.fateKey = inodeNumber(`${fateKeyOf(files, parent)}:${birth}`);
  inode.touched = true;
  inode.parent = parent;
  inode.name = name;
  return inode;
}

export function addName(files: FileSystem, storage: Storage, place: Name, inode: Inode): void {
  apply(files, storage, 'create', [changeOf(storage, place, inode)]);
}

export function removeName(files: FileSystem, storage: Storage, place: Name): void {
  apply(files, storage, 'remove', [changeOf(storage, place, undefined)]);
}

export function moveName(files: FileSystem, storage: Storage, from: Name, to: Name, exchange = false): void {
  const moved = lookup(storage, from.parent, from.name)!;
  const arrival = changeOf(storage, to, moved);
  const departure = changeOf(storage, from, exchange ? arrival.before : undefined);
  if (moved.type === 'file' && !exchange && from.parent !== to.parent) {
    departure.mayLinger =
      !moved.touched || wallNs(files.clock, files.timeline.nowNs) - moved.changedNs > DIRTY_EXPIRY_NS;
  }
  if (moved.type === 'file' && arrival.before) flushWithJournal(storage, moved);
  // Were an earlier move of an ancestor lost and this one kept, a directory could end up inside itself.
  const movesDirectory = from.parent !== to.parent && (moved.type === 'directory' || exchange);
  const ancestors = movesDirectory ? [...ancestry(from.parent), ...ancestry(to.parent)] : [];
  apply(files, storage, 'rename', [departure, arrival], ancestors);
}

function changeOf(storage: Storage, { parent, name }: Name, after: Inode | undefined): Change {
  return { directory: parent, name, before: lookup(storage, parent, name), after, isBirth: after?.links === 0 };
}

function apply(
  files: FileSystem,
  storage: Storage,
  operation: NameOperation,
  changes: Change[],
  orderedAfter?: Inode[],
): void {
  const timeNs = timeOf(files);
  for (const { directory, name, before, after } of changes) {
    setEntry(directory, name, after);
    markModified(directory, timeNs);
    if (before) before.changedNs = timeNs;
    if (after) markChanged(after, timeNs);
  }
  record(storage, changes[0]!.directory.device, operation, changes, orderedAfter);
  for (const { before } of changes) if (before) settle(storage, before);
}
