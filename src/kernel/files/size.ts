import { EACCES, EBADF, EINVAL, EISDIR, ENODEV, ENOSPC, EOPNOTSUPP, EPERM, ESPIPE } from '../../base/errno.ts';
import { openBacking, setAllocated } from '../../disk/bytes.ts';
import { punchHole, resizeFile, roomFor } from '../../disk/content.ts';
import type { Place, RegularFile } from '../../disk/inode.ts';
import type { Call, Handlers } from '../call.ts';
import { ASSERTION_STREAM } from '../descriptors/console.ts';
import { canWrite } from '../descriptors/description.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { AT_FDCWD, S_IFMT, TYPE_BITS, W_OK } from './constants.ts';
import { takeDiskTime } from './latency.ts';
import { placeOfFile, usableAt } from './open-file.ts';
import { permits } from './permission.ts';
import { requireSizeAllowed } from './read-write.ts';
import { existingAt } from './resolve.ts';
import { F_SEAL_GROW, F_SEAL_SHRINK, isSealed, WRITE_SEALS } from './seals.ts';
import { announce, IN_MODIFY } from './watch.ts';

const FALLOC_FL_KEEP_SIZE = 0x1;
const FALLOC_FL_PUNCH_HOLE = 0x2;
const FALLOC_FL_ZERO_RANGE = 0x10;
const FALLOCATE_MODES = [
  0,
  FALLOC_FL_KEEP_SIZE,
  FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
  FALLOC_FL_ZERO_RANGE,
  FALLOC_FL_ZERO_RANGE | FALLOC_FL_KEEP_SIZE,
];

function truncate(call: Call, place: Place, file: RegularFile, sizeBytes: number): number {
  if (sizeBytes > file.sizeBytes) requireSizeAllowed(call, sizeBytes);
  if (sizeBytes !== file.sizeBytes && isSealed(file, sizeBytes > file.sizeBytes ? F_SEAL_GROW : F_SEAL_SHRINK)) {
    return -EPERM;
  }
  resizeFile(call.process.node.files, call.outside.storage, file, sizeBytes);
  announce(place, file, IN_MODIFY);
  takeDiskTime(call, file, 'truncate');
  return 0;
}

export const sizeCalls: Handlers = {
  truncate(call) {
    if (call.long(1) < 0) return -EINVAL;
    const found = existingAt(call, AT_FDCWD, call.long(0));
    const { inode } = found;
    if (inode.type !== 'file') return inode.type === 'directory' ? -EISDIR : -EINVAL;
    if (!permits(call, inode, W_OK) || !openBacking(call.outside.storage, inode)) return -EACCES;
    return truncate(call, found, inode, call.long(1));
  },
  ftruncate(call) {
    if (call.long(1) < 0) return -EINVAL;
    const self = usableAt(call, call.int(0));
    // Antithesis SDKs empty their output file first, and write nothing if they cannot.
    if (self.kind === 'stream' && self.stream === ASSERTION_STREAM) return 0;
    if (self.kind !== 'file' || self.inode.type !== 'file' || !canWrite(self)) return -EINVAL;
    return truncate(call, placeOfFile(self), self.inode, call.long(1));
  },
  fallocate(call) {
    const self = usableAt(call, call.int(0));
    const mode = call.int(1);
    const start = call.long(2);
    const lengthBytes = call.long(3);
    if (start < 0 || lengthBytes <= 0) return -EINVAL;
    if (!FALLOCATE_MODES.includes(mode)) return -EOPNOTSUPP;
    if (!canWrite(self)) return -EBADF;
    if (self.kind !== 'file' || self.inode.type !== 'file') {
      return (operationsOf(self).mode & S_IFMT) === TYPE_BITS.fifo ? -ESPIPE : -ENODEV;
    }
    const { files, inode } = self;
    const end = start + lengthBytes;
    const clears = (mode & (FALLOC_FL_PUNCH_HOLE | FALLOC_FL_ZERO_RANGE)) !== 0;
    const allocates = !(mode & FALLOC_FL_PUNCH_HOLE);
    const sizeBytes = mode & FALLOC_FL_KEEP_SIZE ? inode.sizeBytes : Math.max(end, inode.sizeBytes);
    if (clears && isSealed(inode, WRITE_SEALS)) return -EPERM;
    if (allocates && roomFor(files, inode, start, lengthBytes) < lengthBytes) return -ENOSPC;
    const result = truncate(call, placeOfFile(self), inode, sizeBytes);
    if (result < 0) return result;
    if (clears) punchHole(files, call.outside.storage, inode, start, end);
    if (allocates) setAllocated(inode, start, end, true);
    return 0;
  },
};
