// Reading directories, and the process's own place among them.
import { EINVAL, ENOENT, ENOTDIR, ERANGE } from '../../base/errno.ts';
import { placeOf } from '../../disk/file-system.ts';
import type { Directory, Inode } from '../../disk/inode.ts';
import { PIECE_BYTES } from '../../wire/wire.ts';
import type { Call, Handlers } from '../call.ts';
import { descriptionAt } from '../descriptors/table.ts';
import { writeLong } from '../integers.ts';
import { AT_FDCWD, TYPE_BITS, X_OK } from './constants.ts';
import { currentDirectory } from './context.ts';
import { takeDiskTime } from './latency.ts';
import { childOf, namesIn } from './machine-files.ts';
import { usableAt } from './open-file.ts';
import { requireAccess } from './permission.ts';
import { existingAt } from './resolve.ts';

const NAME_OFFSET = 19;

const recordBytes = (name: string) => (NAME_OFFSET + name.length + 8) & ~7;

function entryOf(call: Call, directory: Directory, name: string): Inode | undefined {
  if (name === '.') return directory;
  if (name === '..') return placeOf(call.process.node.files, directory).parent ?? directory;
  return childOf(call, directory, name).inode;
}

function getdents(call: Call): number {
  const self = usableAt(call, call.int(0));
  if (self.kind !== 'file' || self.inode.type !== 'directory') return -ENOTDIR;
  const directory = self.inode;
  if (directory.links === 0) return -ENOENT;
  // Names added after this are missed until a rewind, which POSIX allows.
  if (self.offset === 0 || !self.listing) self.listing = ['.', '..', ...namesIn(call, directory)];
  const records: { name: string; inode: Inode; next: number }[] = [];
  let totalBytes = 0;
  for (; self.offset < self.listing.length; self.offset++) {
    const name = self.listing[self.offset]!;
    if (totalBytes + recordBytes(name) > Math.min(call.int(2) >>> 0, PIECE_BYTES)) break;
    const inode = entryOf(call, directory, name);
    if (!inode) continue;
    records.push({ name, inode, next: self.offset + 1 });
    totalBytes += recordBytes(name);
  }
  if (totalBytes === 0) return self.offset < self.listing.length ? -EINVAL : 0;

  const bytes = call.reserve(call.long(1), totalBytes);
  let at = 0;
  for (const { name, inode, next } of records) {
    writeLong(bytes, at, inode.number);
    writeLong(bytes, at + 8, next);
    bytes.writeUInt16LE(recordBytes(name), at + 16);
    bytes[at + 18] = TYPE_BITS[inode.type] >> 12;
    bytes.write(name, at + NAME_OFFSET, 'latin1');
    at += recordBytes(name);
  }
  takeDiskTime(call, directory, 'read');
  return totalBytes;
}

function changeDirectory(call: Call, inode: Inode | undefined): number {
  if (inode?.type !== 'directory') return -ENOTDIR;
  requireAccess(call, inode, X_OK);
  call.process.files.cwd = inode;
  return 0;
}

export const directoryCalls: Handlers = {
  getdents64: getdents,
  chdir: (call) => changeDirectory(call, existingAt(call, AT_FDCWD, call.long(0)).inode),
  fchdir(call) {
    const self = descriptionAt(call, call.int(0));
    return changeDirectory(call, self.kind === 'file' ? self.inode : undefined);
  },
  getcwd(call) {
    if (call.process.files.cwd.links === 0) return -ENOENT;
    const path = Buffer.from(`${currentDirectory(call.process)}\0`, 'latin1');
    if (path.length > call.long(1)) return -ERANGE;
    call.store(call.long(0), path);
    return path.length;
  },
  umask(call) {
    const { files } = call.process;
    const previous = files.umask;
    files.umask = call.int(0) & 0o777;
    return previous;
  },
};
