import { abandonOrigin, charge, isReachable } from './bytes.ts';
import type { Inode } from './inode.ts';
import { discardPages } from './saved-pages.ts';
import type { Storage } from './storage.ts';

/** Call it after an inode lost a name, an opener or a journal entry. It frees what nothing can bring back. */
export function settle(storage: Storage, inode: Inode): void {
  if (inode.type !== 'file') return;
  charge(inode);
  if (isReachable(inode) || inode.journalled > 0) return;
  abandonOrigin(inode);
  if (inode.blob !== undefined) storage.deleteBlob(inode.blob);
  discardPages(storage, inode.dropped);
  discardPages(storage, inode.device.unsynced.get(inode)?.saved);
  inode.device.unsynced.delete(inode);
  inode.blob = inode.dropped = inode.extents = undefined;
  inode.sizeBytes = 0;
}
