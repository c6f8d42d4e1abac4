import { EIO } from '../base/errno.ts';
import { pagesIn } from '../base/pages.ts';
import { isStorageDevice } from './device.ts';
import { fsyncLies, injectError } from './faults.ts';
import type { FileSystem } from './file-system.ts';
import type { Inode } from './inode.ts';
import { commitThrough } from './journal.ts';
import type { Storage } from './storage.ts';
import { commitInOrder, commitNeeded, type Reach } from './synced-names.ts';
import { dropDirtyPages, isResized, persistData, persistRange } from './unsynced.ts';

export interface SyncRequest {
  /** As fdatasync, which leaves out what is not needed to read the data. */
  dataOnly?: boolean;
  /** For msync or an O_SYNC write. */
  range?: [start: number, end: number];
}

function commitNames(storage: Storage, inode: Inode, dataOnly: boolean): void {
  const { model, journal, unsynced: allUnsynced } = inode.device;
  let reach: Reach = 'contents';
  let changedAt = journal.lastSequence;
  if (inode.type === 'file') {
    const unsynced = allUnsynced.get(inode);
    const needsBlocks = unsynced && (inode.isSparse || pagesIn(inode.sizeBytes) > pagesIn(unsynced.floorBytes));
    reach = !dataOnly || needsBlocks || (unsynced && isResized(inode, unsynced)) ? 'names' : 'birth';
    if (!needsBlocks) changedAt = reach === 'names' && unsynced ? Math.max(unsynced.writtenAt, unsynced.resizedAt) : 0;
  }
  if (model === 'ext4') commitInOrder(storage, inode, reach, changedAt);
  else commitNeeded(storage, inode, reach);
}

/** Returns 0 or -EIO. */
export function syncInode(files: FileSystem, storage: Storage, inode: Inode, request: SyncRequest = {}) {
  const { dataOnly = false, range } = request;
  const { device } = inode;
  if (!isStorageDevice(device)) return 0;
  if (injectError(files, inode, 'eioFsync')) {
    if (inode.type === 'file') dropDirtyPages(storage, inode);
    return -EIO;
  }
  if (fsyncLies(files, inode)) {
    const unsynced = inode.type === 'file' ? device.unsynced.get(inode) : undefined;
    if (unsynced) unsynced.liedAbout = true;
    return 0;
  }
  commitNames(storage, inode, dataOnly);
  if (inode.type === 'file' && range) persistRange(storage, inode, ...range);
  else if (inode.type === 'file') persistData(storage, inode);
  return 0;
}

export function syncEverything(files: FileSystem, storage: Storage): void {
  if (fsyncLies(files, files.root)) return;
  const { device } = files.root;
  commitThrough(storage, device, device.journal.lastSequence);
  for (const file of [...device.unsynced.keys()]) persistData(storage, file);
}
