import { EIO } from '../base/errno.ts';
import { isStorageDevice } from './device.ts';
import { fsyncLies, injectError } from './faults.ts';
import type { FileSystem } from './file-system.ts';
import type { Inode } from './inode.ts';
import { commitSynced, commitThrough } from './journal.ts';
import type { Storage } from './storage.ts';
import { dropDirtyPages, persistData, persistRange } from './unsynced.ts';

/** fsync and fdatasync, which differ only in times. With a range it is msync or an O_SYNC write. Returns 0 or -EIO. */
export function syncInode(files: FileSystem, storage: Storage, inode: Inode, range?: [start: number, end: number]) {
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
  if (inode.type === 'file' && range) persistRange(storage, inode, ...range);
  else if (inode.type === 'file') persistData(storage, inode);
  if (device.model === 'ext4') commitThrough(storage, device, device.journal.lastSequence);
  else commitSynced(storage, inode);
  return 0;
}

export function syncEverything(files: FileSystem, storage: Storage): void {
  if (fsyncLies(files, files.root)) return;
  const { device } = files.root;
  commitThrough(storage, device, device.journal.lastSequence);
  for (const file of [...device.unsynced.keys()]) persistData(storage, file);
}
