import { EINVAL, EIO, ESPIPE } from '../../base/errno.ts';
import { PAGE_BYTES, roundUpToPage } from '../../base/pages.ts';
import { isStorageDevice } from '../../disk/device.ts';
import { drawDelay } from '../../disk/faults.ts';
import { syncEverything, syncInode, type SyncRequest } from '../../disk/sync.ts';
import type { Call, Handlers } from '../call.ts';
import { canWrite } from '../descriptors/description.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { mappingsIn } from '../memory/mappings.ts';
import { S_IFMT, TYPE_BITS } from './constants.ts';
import { type OpenFile, usableAt } from './open-file.ts';

const MS_ASYNC = 1;
const MS_INVALIDATE = 2;
const MS_SYNC = 4;
const POSIX_FADV_NOREUSE = 5;

function syncDelayNs({ files, inode }: OpenFile): bigint {
  return isStorageDevice(inode.device) ? drawDelay(files, inode, 'fsync') : 0n;
}

export function syncFile(call: Call, self: OpenFile, request: SyncRequest): number {
  const { files, inode, knownFailures } = self;
  const result = syncInode(files, call.outside.storage, inode, request);
  if (inode.type === 'file') self.knownFailures = inode.failedWritebacks ?? 0;
  return self.knownFailures > knownFailures ? -EIO : result;
}

function fsync(call: Call, dataOnly: boolean): number {
  const self = usableAt(call, call.int(0));
  if (self.kind !== 'file' || self.inode.device.kind === 'machine') return -EINVAL;
  const delayNs = syncDelayNs(self);
  if (delayNs > 0n) call.takeTime(delayNs);
  return syncFile(call, self, { dataOnly });
}

function sync(call: Call): number {
  const { files } = call.process.node;
  syncEverything(files, call.outside.storage);
  call.takeTime(drawDelay(files, files.root, 'fsync'));
  return 0;
}

export const syncCalls: Handlers = {
  fsync: (call) => fsync(call, false),
  fdatasync: (call) => fsync(call, true),
  sync,
  syncfs: (call) => usableAt(call, call.int(0)) && sync(call),
  msync(call) {
    const address = call.long(0);
    const lengthBytes = call.long(1);
    const flags = call.int(2);
    const contradictory = flags & MS_ASYNC && flags & MS_SYNC;
    if (address % PAGE_BYTES !== 0 || flags & ~(MS_ASYNC | MS_INVALIDATE | MS_SYNC) || contradictory) return -EINVAL;
    if (!(flags & MS_SYNC)) return 0;
    let result = 0;
    let delayNs = 0n;
    for (const mapping of mappingsIn(call.process, address, roundUpToPage(lengthBytes))) {
      const { description: self, offset } = mapping;
      if (self.kind !== 'file' || !canWrite(self) || result < 0) continue;
      result = syncFile(call, self, { dataOnly: true, range: [offset, offset + mapping.lengthBytes] });
      delayNs += syncDelayNs(self);
    }
    if (delayNs > 0n) call.takeTime(delayNs);
    return result;
  },
  // It only starts writeback: it flushes neither metadata nor the drive's cache, and so promises nothing.
  sync_file_range(call) {
    const self = usableAt(call, call.int(0));
    if (call.long(1) < 0 || call.long(2) < 0 || call.int(3) & ~0x7) return -EINVAL;
    return self.kind === 'file' ? 0 : -ESPIPE;
  },
  fadvise64(call) {
    if ((operationsOf(usableAt(call, call.int(0))).mode & S_IFMT) === TYPE_BITS.fifo) return -ESPIPE;
    return call.long(2) < 0 || call.int(3) < 0 || call.int(3) > POSIX_FADV_NOREUSE ? -EINVAL : 0;
  },
  readahead: (call) => (usableAt(call, call.int(0)).kind === 'file' ? 0 : -EINVAL),
};
