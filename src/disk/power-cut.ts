// Keeps what is durable and a seeded choice of the rest.
import type { DiskModel } from '../spec/scenario.ts';
import { drawInteger, drawOne, type Fate, fate } from '../timeline/fate.ts';
import { isReachable } from './bytes.ts';
import type { Device } from './device.ts';
import { joinPath, setEntry } from './directory.ts';
import { fateKeyOf } from './fates.ts';
import { countHit, layerWith } from './faults.ts';
import { type FileSystem, pathOf } from './file-system.ts';
import type { Directory, Inode, RegularFile } from './inode.ts';
import { commitAged, type NameOperation, retire } from './journal.ts';
import { settle } from './lifetime.ts';
import { type Kept, loseData, rangeOf } from './lose-data.ts';
import { type Loss, lossFrom } from './loss.ts';
import { fromBytePath } from './path-text.ts';
import { discardPages, restorePage } from './saved-pages.ts';
import type { Storage } from './storage.ts';
import { completeFlushes, isExpired, type Unsynced, writeBackFile } from './unsynced.ts';

const USUAL_TEAR_PROBABILITY = 0.15;

/** What a power cut threw away. Paths are ordinary strings, for people. */
export interface Discarded {
  model: DiskModel;
  /** Changes to directories that were undone, oldest first. */
  names: { operation: NameOperation; path: string; to?: string }[];
  /** Format 1 has only the path, and a bound on the bytes. */
  files: ({ path: string; lostBytes: number; cause?: 'unsynced' | 'lie' | 'failed fsync' } & Partial<Loss>)[];
}

type Extent = 'nothing' | 'all' | 'some';
const EXTENTS: Extent[] = ['nothing', 'nothing', 'nothing', 'all', 'some', 'some', 'some', 'some', 'some', 'some'];

/** Call it once all the node's descriptors are closed. */
export function powerCut(files: FileSystem, storage: Storage): Discarded {
  const { device } = files.root;
  const cut = files.powerCuts++;
  const fateOf = (what: string | number) => fate(files.timeline.seed, `disk:${files.index}:cut:${cut}:${what}`);
  const fateOfInode = (inode: Inode) => fateOf(fateKeyOf(files, inode));
  const extent = drawOne(fateOf('extent'), EXTENTS);
  const discarded: Discarded = { model: device.model, names: [], files: [] };
  const shownPath = (inode: Inode) => fromBytePath(pathOf(files, inode));

  for (const [file, unsynced] of [...device.unsynced]) if (isExpired(file, unsynced)) writeBackFile(storage, file);
  const journalEnd = drawJournalEnd(storage, device, extent, fateOf('journal'));
  const { entries } = device.journal;
  for (const { operation, sequence, changes } of entries.toReversed()) {
    if (sequence <= journalEnd || operation === 'step') continue;
    const [path, to] = changes.map(({ directory, name }) => joinPath(shownPath(directory), fromBytePath(name)));
    discarded.names.unshift({ operation, path: path!, ...(to !== undefined && { to }) });
    for (const { directory, name, before } of changes.toReversed()) setEntry(directory, name, before);
  }
  for (const entry of entries.splice(0)) retire(storage, device.journal, entry);
  device.journal.committedSequence = device.journal.lastSequence;

  for (const [file, unsynced] of device.unsynced) {
    if (isReachable(file)) {
      completeFlushes(storage, unsynced, journalEnd);
      const draw = fateOfInode(file);
      const kept = drawKept(files, unsynced, extent, draw);
      const loss = loseData(storage, file, unsynced, kept, draw, journalEnd);
      if (loss.lostBytes > 0) {
        discarded.files.push({ path: shownPath(file), cause: unsynced.liedAbout ? 'lie' : 'unsynced', ...loss });
      }
    }
    discardPages(storage, unsynced.saved);
  }
  device.unsynced.clear();

  for (const inode of inodesBelow(files.root)) {
    if (inode.type === 'fifo' || inode.type === 'socket') inode.endpoint = undefined;
    const loss = inode.type === 'file' ? revealDroppedPages(storage, inode) : undefined;
    if (loss?.lostBytes) discarded.files.push({ path: shownPath(inode), cause: 'failed fsync', ...loss });
  }
  empty(storage, files.sharedMemory);
  return discarded;
}

function drawJournalEnd(storage: Storage, device: Device, extent: Extent, draw: Fate): number {
  commitAged(storage, device);
  const { committedSequence, lastSequence } = device.journal;
  if (extent === 'nothing') return committedSequence;
  if (extent === 'all' || draw() < 0.5) return lastSequence;
  return committedSequence + drawInteger(draw, lastSequence - committedSequence);
}

function drawKept(files: FileSystem, unsynced: Unsynced, extent: Extent, draw: Fate): Kept {
  const layer = layerWith(files, 'tornWriteProbability');
  const tearProbability = layer?.faults.tornWriteProbability ?? (extent === 'some' ? USUAL_TEAR_PROBABILITY : 0);
  if (draw() < tearProbability && unsynced.tearable) {
    if (layer) countHit(files, layer);
    return 'torn';
  }
  // A lie that costs nothing would test nothing.
  if (unsynced.liedAbout) {
    return extent === 'some' ? drawOne<Kept>(draw, ['nothing', 'prefix', 'reordered']) : 'nothing';
  }
  return extent === 'some' ? drawOne<Kept>(draw, ['nothing', 'all', 'prefix', 'reordered']) : extent;
}

function revealDroppedPages(storage: Storage, file: RegularFile): Loss | undefined {
  const { dropped } = file;
  if (!dropped) return undefined;
  file.dropped = undefined;
  return lossFrom(storage, file, [...dropped.slots.keys()].map(rangeOf), () => {
    for (const page of dropped.slots.keys()) restorePage(storage, dropped, file, page, file.sizeBytes);
    discardPages(storage, dropped);
  });
}

function inodesBelow(top: Directory): Inode[] {
  const found: Inode[] = [top];
  for (const inode of found) {
    if (inode.type !== 'directory') continue;
    for (const child of inode.entries.values()) if (child?.device === top.device) found.push(child);
  }
  return found;
}

function empty(storage: Storage, top: Directory): void {
  for (const inode of inodesBelow(top).slice(1)) {
    inode.links = 0;
    settle(storage, inode);
  }
  top.entries.clear();
  top.device.names = 0;
}
