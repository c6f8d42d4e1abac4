// The `fcntl` commands that concern files.
import { EBADF, EINVAL } from '../../base/errno.ts';
import { type Call, fail } from '../call.ts';
import { canRead, canWrite, type Description } from '../descriptors/description.ts';
import { O_PATH } from '../descriptors/flags.ts';
import { readLong, writeLong } from '../integers.ts';
import { conflictWith, type Lock, lock, unlock } from './locks.ts';
import type { OpenFile } from './open-file.ts';
import { addSeals, sealsOf } from './seals.ts';

const F_GETLK = 5;
const F_SETLK = 6;
const F_SETLKW = 7;
const F_OFD_GETLK = 36;
const F_OFD_SETLK = 37;
const F_OFD_SETLKW = 38;
const F_SETLEASE = 1024;
const F_GETLEASE = 1025;
const F_ADD_SEALS = 1033;
const F_GET_SEALS = 1034;
const F_RDLCK = 0;
const F_WRLCK = 1;
const F_UNLCK = 2;
const FLOCK_BYTES = 32;

/** Returns `undefined` for a command that is not about files. */
export function fileControl(
  call: Call,
  description: Description,
  command: number,
  argument: number,
): number | undefined {
  switch (command) {
    case F_GETLK:
    case F_SETLK:
    case F_SETLKW:
    case F_OFD_GETLK:
    case F_OFD_SETLK:
    case F_OFD_SETLKW:
      return description.flags & O_PATH ? -EBADF : recordLock(call, fileOf(description), command, argument);
    case F_GET_SEALS:
      return sealsOf(fileOf(description));
    case F_ADD_SEALS:
      return addSeals(fileOf(description), argument);
    // As on a machine with fs.leases-enable off.
    case F_SETLEASE:
      return -EINVAL;
    case F_GETLEASE:
      return F_UNLCK;
    default:
      return undefined;
  }
}

function fileOf(description: Description): OpenFile {
  return description.kind === 'file' ? description : fail(EINVAL);
}

function rangeOf(self: OpenFile, request: Buffer): { start: number; end: number } {
  const bases = [0, self.offset, self.inode.type === 'file' ? self.inode.sizeBytes : 0];
  const from = (bases[request.readInt16LE(2)] ?? fail(EINVAL)) + readLong(request, 8);
  const lengthBytes = readLong(request, 16);
  const start = Math.min(from, from + lengthBytes);
  return start < 0 ? fail(EINVAL) : { start, end: lengthBytes === 0 ? Infinity : start + Math.abs(lengthBytes) };
}

function recordLock(call: Call, self: OpenFile, command: number, address: number): number {
  const request = Buffer.from(call.load(address, FLOCK_BYTES));
  const type = request.readInt16LE(0);
  const byDescription = command >= F_OFD_GETLK;
  if (type < F_RDLCK || type > F_UNLCK || (byDescription && request.readInt32LE(24) !== 0)) return -EINVAL;
  const owner = byDescription ? self : call.process;
  const wanted: Lock = { family: 'record', owner, exclusive: type === F_WRLCK, ...rangeOf(self, request) };
  if (command === F_GETLK || command === F_OFD_GETLK) {
    if (type === F_UNLCK) return -EINVAL;
    describeConflict(call, request, conflictWith(self.inode, wanted));
    call.store(address, request);
    return 0;
  }
  if (type === F_UNLCK) {
    unlock(self.inode, wanted);
    return 0;
  }
  if (!(type === F_WRLCK ? canWrite(self) : canRead(self))) return -EBADF;
  return lock(call, self, wanted, command === F_SETLKW || command === F_OFD_SETLKW);
}

function describeConflict(call: Call, reply: Buffer, conflict: Lock | undefined): void {
  reply.writeInt16LE(!conflict ? F_UNLCK : conflict.exclusive ? F_WRLCK : F_RDLCK, 0);
  if (!conflict) return;
  const { owner, start, end } = conflict;
  reply.writeInt16LE(0, 2);
  writeLong(reply, 8, start);
  writeLong(reply, 16, end === Infinity ? 0 : end - start);
  // A process on another node has no pid here, as one in another pid namespace has none.
  reply.writeInt32LE(!('pid' in owner) ? -1 : owner.node === call.process.node ? owner.pid : 0, 24);
}
