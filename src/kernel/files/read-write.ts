import { EBADF, EFBIG, EINVAL, EIO, EISDIR, ENOSPC, ENXIO, EOPNOTSUPP, EPERM, ESPIPE } from '../../base/errno.ts';
import { readBytes } from '../../disk/bytes.ts';
import { roomFor, writeFile } from '../../disk/content.ts';
import { injectError } from '../../disk/faults.ts';
import { CHUNK_BYTES } from '../../disk/storage.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { bufferArgument, Payload, type Span, Target, vectorArgument } from '../descriptors/buffers.ts';
import { canRead, canWrite, type Description } from '../descriptors/description.ts';
import { O_APPEND } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { readInto, writeFrom } from '../descriptors/transfer.ts';
import { fileSizeLimit } from '../machine/settings.ts';
import { SIGXFSZ } from '../signals/numbers.ts';
import { raise } from '../signals/send.ts';
import { LARGEST_FILE_BYTES, O_DSYNC, O_SYNC } from './constants.ts';
import { takeDiskTime } from './latency.ts';
import { type OpenFile, placeOfFile, usableAt } from './open-file.ts';
import { F_SEAL_GROW, isSealed, WRITE_SEALS } from './seals.ts';
import { syncFile } from './sync.ts';
import { announce, IN_ACCESS, IN_MODIFY } from './watch.ts';

const SEEK_SET = 0;
const SEEK_CUR = 1;
const SEEK_END = 2;
const SEEK_DATA = 3;
const SEEK_HOLE = 4;
const RWF_DSYNC = 0x2;
const RWF_SYNC = 0x4;
const RWF_NOWAIT = 0x8;
const RWF_APPEND = 0x10;
const RWF_KNOWN = 0x1f;

/** Whether a read of the file hits an injected error. Programs and modules are spared, being only read. */
export function readFails(self: OpenFile): boolean {
  return (self.inode.touched || canWrite(self)) && injectError(self.files, self.inode, 'eioRead');
}

/** Without `position` it uses and moves the description's offset. */
export function readFile(self: OpenFile, call: Call, target: Target, position?: number): number {
  const { inode } = self;
  if (!canRead(self)) return -EBADF;
  if (inode.type !== 'file') return -EISDIR;
  const offset = position ?? self.offset;
  takeDiskTime(call, inode, 'read');
  if (target.remaining === 0 || offset >= inode.sizeBytes) return 0;
  if (readFails(self)) return -EIO;
  let doneBytes = 0;
  while (target.remaining > 0 && offset + doneBytes < inode.sizeBytes) {
    doneBytes += target.put(readBytes(call.outside.storage, inode, offset + doneBytes, target.remaining));
  }
  if (position === undefined) self.offset += doneBytes;
  announce(placeOfFile(self), inode, IN_ACCESS);
  return doneBytes;
}

/** Fails if a file may not be this large, with the signal that RLIMIT_FSIZE sends. */
export function requireSizeAllowed(call: Call, sizeBytes: number): void {
  if (sizeBytes > fileSizeLimit(call.process.settings)) raise(call, SIGXFSZ);
  else if (sizeBytes <= LARGEST_FILE_BYTES) return;
  fail(EFBIG);
}

export function writeToFile(
  self: OpenFile,
  call: Call,
  payload: Payload,
  position?: number,
  flags = self.flags,
): number {
  const { inode, files } = self;
  const { storage } = call.outside;
  if (!canWrite(self) || inode.type !== 'file') return -EBADF;
  if (payload.remaining === 0) return 0;
  const start = flags & O_APPEND ? inode.sizeBytes : (position ?? self.offset);
  requireSizeAllowed(call, start + 1);
  const wantedEnd = Math.min(start + payload.remaining, fileSizeLimit(call.process.settings), LARGEST_FILE_BYTES);
  if (isSealed(inode, wantedEnd > inode.sizeBytes ? WRITE_SEALS | F_SEAL_GROW : WRITE_SEALS)) return -EPERM;
  const failed = injectError(files, inode, 'eioWrite');
  const end = failed ? start : start + roomFor(files, inode, start, wantedEnd - start);
  for (let at = start; at < end; at += CHUNK_BYTES) {
    writeFile(files, storage, inode, at, payload.take(Math.min(CHUNK_BYTES, end - at)));
  }
  takeDiskTime(call, inode, 'write');
  if (end === start) return failed ? -EIO : -ENOSPC;
  announce(placeOfFile(self), inode, IN_MODIFY);
  if (flags & O_DSYNC) {
    const dataOnly = (flags & O_SYNC) !== O_SYNC;
    if (syncFile(call, self, { dataOnly, range: [start, end] }) < 0) return -EIO;
  }
  if (position === undefined) self.offset = end;
  return end - start;
}

/** Devices such as /dev/null accept a position and ignore it. Whatever can be polled is a stream. */
function isStream(description: Description): boolean {
  return operationsOf(description).poll !== undefined;
}

function positioned(call: Call, position: number | undefined): Description {
  if (position !== undefined && position < 0) fail(EINVAL);
  const description = usableAt(call, call.int(0));
  return position !== undefined && isStream(description) ? fail(ESPIPE) : description;
}

function readAt(call: Call, spans: Span[], position: number | undefined, dontWait = false): number {
  const self = positioned(call, position);
  if (self.kind === 'file') return readFile(self, call, new Target(call, spans), position);
  if (!canRead(self)) return -EBADF;
  return readInto(call, self, spans, (target) => operationsOf(self).read?.(self, call, target) ?? -EINVAL, {
    dontWait,
  });
}

function writeAt(call: Call, spans: Span[], position: number | undefined, flags = 0): number {
  const self = positioned(call, position);
  if (self.kind === 'file') {
    const extra =
      (flags & RWF_DSYNC ? O_DSYNC : 0) | (flags & RWF_SYNC ? O_SYNC : 0) | (flags & RWF_APPEND ? O_APPEND : 0);
    return writeToFile(self, call, new Payload(call, spans), position, self.flags | extra);
  }
  if (!canWrite(self)) return -EBADF;
  const attempt = (payload: Payload) => operationsOf(self).write?.(self, call, payload) ?? -EINVAL;
  return writeFrom(call, self, spans, attempt, { dontWait: (flags & RWF_NOWAIT) !== 0 });
}

function seekTarget({ inode, offset: current }: OpenFile, offset: number, whence: number): number {
  const sizeBytes = inode.type === 'file' ? inode.sizeBytes : 0;
  if (whence === SEEK_SET) return offset;
  if (whence === SEEK_CUR) return current + offset;
  if (whence === SEEK_END) return sizeBytes + offset;
  // A file system may report all of a file as data.
  if (offset < 0 || offset >= sizeBytes) fail(ENXIO);
  return whence === SEEK_DATA ? offset : sizeBytes;
}

const optionalPosition = (call: Call) => (call.long(3) === -1 ? undefined : call.long(3));
const transferFlags = (call: Call) => (call.int(5) & ~RWF_KNOWN ? fail(EOPNOTSUPP) : call.int(5));

export const readWriteCalls: Handlers = {
  pread64: (call) => readAt(call, bufferArgument(call), call.long(3)),
  preadv: (call) => readAt(call, vectorArgument(call), call.long(3)),
  preadv2: (call) =>
    readAt(call, vectorArgument(call), optionalPosition(call), (transferFlags(call) & RWF_NOWAIT) !== 0),
  pwrite64: (call) => writeAt(call, bufferArgument(call), call.long(3)),
  pwritev: (call) => writeAt(call, vectorArgument(call), call.long(3)),
  pwritev2: (call) => writeAt(call, vectorArgument(call), optionalPosition(call), transferFlags(call)),
  lseek(call) {
    const self = usableAt(call, call.int(0));
    const whence = call.int(2);
    if (whence < SEEK_SET || whence > SEEK_HOLE) return -EINVAL;
    if (self.kind !== 'file') return isStream(self) ? -ESPIPE : 0;
    const offset = seekTarget(self, call.long(1), whence);
    return offset < 0 || offset > LARGEST_FILE_BYTES ? -EINVAL : (self.offset = offset);
  },
};
