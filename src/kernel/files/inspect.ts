// Calls that look at an inode and change nothing.
import { EACCES, EINVAL, ENOENT } from '../../base/errno.ts';
import { PAGE_BYTES, pageOf } from '../../base/pages.ts';
import { noteStat } from '../../disk/bytes.ts';
import { CAPACITY_BYTES, type DeviceKind, MOST_NAMES } from '../../disk/device.ts';
import { spaceLeft } from '../../disk/faults.ts';
import type { Call, Handlers } from '../call.ts';
import { writeLong } from '../integers.ts';
import { AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, NAME_MAX, R_OK, W_OK, X_OK } from './constants.ts';
import { takeDiskTime } from './latency.ts';
import { permits } from './permission.ts';
import { type Found, resolveAt } from './resolve.ts';
import { encodeStat, encodeStatx, statusOfDescription, statusOfInode } from './status.ts';

const AT_EACCESS = 0x200;
const AT_NO_AUTOMOUNT = 0x800;
const AT_STATX_SYNC_TYPE = 0x6000;
const STAT_FLAGS = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | AT_NO_AUTOMOUNT | AT_STATX_SYNC_TYPE;
const ACCESS_FLAGS = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | AT_EACCESS;
const STATFS_BYTES = 120;
/** Volumes say ext4 too: programs turn off locks and mappings on what looks like a network file system. */
const MAGIC_NUMBERS: Record<DeviceKind, number> = { disk: 0xef53, volume: 0xef53, memory: 0x1021994, machine: 0x9fa0 };

/** Finds an inode or a description, taking the time that a lookup by name takes. */
function look(call: Call, dirFd: number, path: string, flags: number): Found | number {
  const found = resolveAt(call, dirFd, path, flags);
  if (typeof found === 'number') return found;
  if (path !== '') takeDiskTime(call, found.inode ?? found.parent, 'lookup');
  return (found.inode ?? found.description) ? found : -ENOENT;
}

function stat(call: Call, dirFd: number, path: string, flags: number, address: number, extended = false): number {
  if (flags & ~STAT_FLAGS) return -EINVAL;
  const found = look(call, dirFd, path, flags);
  if (typeof found === 'number') return found;
  if (found.inode) noteStat(call.outside.storage, found.inode);
  const status = found.inode ? statusOfInode(call, found.inode) : statusOfDescription(call, found.description!);
  call.store(address, extended ? encodeStatx(status) : encodeStat(status));
  return 0;
}

function access(call: Call, dirFd: number, path: string, wanted: number, flags: number): number {
  if (wanted & ~(R_OK | W_OK | X_OK) || flags & ~ACCESS_FLAGS) return -EINVAL;
  const found = look(call, dirFd, path, flags);
  if (typeof found === 'number') return found;
  return (found.inode ? permits(call, found.inode, wanted) : !(wanted & X_OK)) ? 0 : -EACCES;
}

function readlink(call: Call, dirFd: number, path: string, address: number, roomBytes: number): number {
  if (roomBytes <= 0) return -EINVAL;
  const found = look(call, dirFd, path, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH);
  if (typeof found === 'number') return found;
  if (found.inode?.type !== 'symlink') return path === '' ? -ENOENT : -EINVAL;
  const target = Buffer.from(found.inode.target.slice(0, roomBytes), 'latin1');
  call.store(address, target);
  return target.length;
}

function statfs(call: Call, found: Found | number): number {
  if (typeof found === 'number') return found;
  const { files } = call.process.node;
  const device = found.inode?.device ?? files.machineDevice;
  const pages = CAPACITY_BYTES / PAGE_BYTES;
  const freePages = pageOf(spaceLeft(files, device));
  const magic = MAGIC_NUMBERS[device.kind];
  const freeNames = Math.max(0, MOST_NAMES - device.names);
  const fields = [magic, PAGE_BYTES, pages, freePages, freePages, MOST_NAMES, freeNames, 0, NAME_MAX, PAGE_BYTES];
  const bytes = call.reserve(call.long(1), STATFS_BYTES);
  fields.forEach((value, index) => writeLong(bytes, index * 8, value));
  return 0;
}

const pathIn = (call: Call, index: number) => call.loadString(call.long(index));
/** With AT_EMPTY_PATH, a null path counts as an empty one. */
const optionalPath = (call: Call, flags: number) =>
  flags & AT_EMPTY_PATH && call.long(1) === 0 ? '' : pathIn(call, 1);
/** Keeps a negative descriptor from being taken for AT_FDCWD. */
const plainFd = (call: Call) => Math.max(call.int(0), -1);

export const inspectCalls: Handlers = {
  stat: (call) => stat(call, AT_FDCWD, pathIn(call, 0), 0, call.long(1)),
  lstat: (call) => stat(call, AT_FDCWD, pathIn(call, 0), AT_SYMLINK_NOFOLLOW, call.long(1)),
  fstat: (call) => stat(call, plainFd(call), '', AT_EMPTY_PATH, call.long(1)),
  newfstatat: (call) => stat(call, call.int(0), optionalPath(call, call.int(3)), call.int(3), call.long(2)),
  statx: (call) => stat(call, call.int(0), optionalPath(call, call.int(2)), call.int(2), call.long(4), true),
  access: (call) => access(call, AT_FDCWD, pathIn(call, 0), call.int(1), 0),
  faccessat: (call) => access(call, call.int(0), pathIn(call, 1), call.int(2), 0),
  faccessat2: (call) => access(call, call.int(0), pathIn(call, 1), call.int(2), call.int(3)),
  readlink: (call) => readlink(call, AT_FDCWD, pathIn(call, 0), call.long(1), call.int(2)),
  readlinkat: (call) => readlink(call, call.int(0), pathIn(call, 1), call.long(2), call.int(3)),
  statfs: (call) => statfs(call, look(call, AT_FDCWD, pathIn(call, 0), 0)),
  fstatfs: (call) => statfs(call, look(call, plainFd(call), '', AT_EMPTY_PATH)),
};
