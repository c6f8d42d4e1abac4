// Which changes to names an fsync makes durable.
import type { Directory, Inode } from './inode.ts';
import { type Change, commitThrough, type JournalEntry, retire } from './journal.ts';
import type { Storage } from './storage.ts';

/** Of an inode's entries: the one that created it, all that name it, or also all inside it. */
export type Reach = 'birth' | 'names' | 'contents';
const RANKS: Record<Reach, number> = { birth: 1, names: 2, contents: 3 };

/** ext4 commits in one order, so far as the inode's last change, which for new blocks is made only now. */
export function commitInOrder(storage: Storage, inode: Inode, reach: Reach, changedAt: number): void {
  const { device } = inode;
  const { entries, lastSequence } = device.journal;
  const [newest] = inode.journalled > 0 && changedAt < lastSequence ? neededBy(entries, inode, reach).keys() : [];
  commitThrough(storage, device, Math.max(changedAt, newest?.sequence ?? 0));
}

/** btrfs commits least: only what the inode needs. */
export function commitNeeded(storage: Storage, inode: Inode, reach: Reach): void {
  if (inode.journalled === 0) return;
  const { journal } = inode.device;
  const needed = neededBy(journal.entries, inode, reach);
  journal.entries = journal.entries.flatMap((entry) => {
    const part = needed.get(entry);
    if (!part) return entry;
    const left = part === 'arrival' ? [departureOf(entry)] : [];
    retire(storage, journal, entry);
    return left;
  });
  journal.committedSequence = (journal.entries[0]?.sequence ?? journal.lastSequence + 1) - 1;
}

function departureOf(move: JournalEntry): JournalEntry {
  const changes = move.changes.slice(0, 1);
  const inodes = changes.flatMap(({ directory, before }) => (before ? [directory, before] : [directory]));
  for (const inode of inodes) inode.journalled++;
  return { ...move, operation: 'remove', changes, inodes, heldBytes: 0 };
}

/** The inode's entries and all that they rest on, newest first. */
function neededBy(entries: JournalEntry[], synced: Inode, reach: Reach): Map<JournalEntry, 'whole' | 'arrival'> {
  const ranks = new Map([[synced, RANKS[reach]]]);
  const names = new Map<Directory, Set<string>>();
  const reaches = (inode: Inode | undefined, least: Reach) => inode && (ranks.get(inode) ?? 0) >= RANKS[least];
  const raise = (inode: Inode | undefined, least: Reach) => {
    if (inode && !reaches(inode, least)) ranks.set(inode, RANKS[least]);
  };
  const isNeeded = ({ directory, name, before, after, isBirth, mayLinger }: Change) =>
    reaches(after, isBirth ? 'birth' : 'names') ||
    (reaches(before, 'names') && (!mayLinger || before === synced)) ||
    reaches(directory, 'contents') ||
    names.get(directory)?.has(name);

  const needed = new Map<JournalEntry, 'whole' | 'arrival'>();
  for (const entry of entries.toReversed()) {
    const first = entry.changes.findIndex(isNeeded);
    if (first < 0) continue;
    const isHalf = first > 0 && entry.changes[0]?.mayLinger;
    needed.set(entry, isHalf ? 'arrival' : 'whole');
    for (const inode of entry.orderedAfter) raise(inode, 'names');
    for (const { directory, name, before, after, isBirth } of entry.changes.slice(isHalf ? 1 : 0)) {
      names.set(directory, (names.get(directory) ?? new Set<string>()).add(name));
      // With a further name of the synced file, btrfs writes the whole directory.
      const isFurtherName = after === synced && entry.operation === 'create' && !isBirth;
      raise(directory, isFurtherName ? 'contents' : 'birth');
      raise(after, 'names');
      // A directory can go only once it is empty.
      raise(before, before?.type === 'directory' && before.links === 0 ? 'contents' : 'names');
    }
  }
  return needed;
}
