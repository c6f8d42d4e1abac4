// Calls that add a name.
import { EEXIST, EINVAL, ENAMETOOLONG, ENOENT, ENOSPC, EPERM, EXDEV } from '../../base/errno.ts';
import { MOST_NAMES } from '../../disk/device.ts';
import type { Inode, Shape } from '../../disk/inode.ts';
import { addName, makeInode, type Name } from '../../disk/names.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import {
  AT_EMPTY_PATH,
  AT_FDCWD,
  AT_SYMLINK_FOLLOW,
  AT_SYMLINK_NOFOLLOW,
  PATH_MAX,
  S_IFMT,
  TYPE_BITS,
  W_OK,
} from './constants.ts';
import { takeDiskTime } from './latency.ts';
import { requireAccess } from './permission.ts';
import { existingAt, type Found, orFail, resolvePath } from './resolve.ts';
import { announceName, IN_ATTRIB, IN_CREATE, tellWatchers } from './watch.ts';

/** Checks that the name is free and may be made. */
export function vacant(call: Call, { parent, name, inode }: Found): Name {
  if (inode || !parent) {
    takeDiskTime(call, inode, 'lookup');
    fail(EEXIST);
  }
  if (parent.links === 0) fail(ENOENT);
  requireAccess(call, parent, W_OK);
  if (parent.device.names >= MOST_NAMES) fail(ENOSPC);
  return { parent, name };
}

export function vacantAt(call: Call, dirFd: number, path: string, forDirectory = false): Name {
  const found = orFail(resolvePath(call, dirFd, path, 'never'));
  return found.trailingSlash && !forDirectory && !found.inode ? fail(ENOENT) : vacant(call, found);
}

function enter(call: Call, place: Name, inode: Inode): void {
  addName(call.process.node.files, call.outside.storage, place, inode);
  announceName(place, inode, IN_CREATE);
  takeDiskTime(call, inode, 'create');
}

export function masked(call: Call, mode: number): number {
  return mode & 0o7777 & ~call.process.files.umask;
}

export function create<S extends Shape>(call: Call, place: Name, shape: S) {
  const { node, settings } = call.process;
  const inode = makeInode(node.files, place, shape);
  if (node.spec.user) inode.owner = settings.ids.effective;
  enter(call, place, inode);
  return inode;
}

function mkdir(call: Call, dirFd: number, pathAddress: number, mode: number): number {
  const place = vacantAt(call, dirFd, call.loadString(pathAddress), true);
  create(call, place, { type: 'directory', mode: masked(call, mode) & 0o1777 });
  return 0;
}

function mknod(call: Call, dirFd: number, pathAddress: number, mode: number): number {
  const typeBits = mode & S_IFMT || TYPE_BITS.file;
  const type = (['file', 'fifo', 'socket'] as const).find((type) => TYPE_BITS[type] === typeBits);
  if (!type) return typeBits === TYPE_BITS.symlink ? -EINVAL : -EPERM;
  create(call, vacantAt(call, dirFd, call.loadString(pathAddress)), { type, mode: masked(call, mode), sizeBytes: 0 });
  return 0;
}

function symlink(call: Call, targetAddress: number, dirFd: number, pathAddress: number): number {
  const target = call.loadString(targetAddress);
  if (target === '') return -ENOENT;
  if (target.length >= PATH_MAX) return -ENAMETOOLONG;
  create(call, vacantAt(call, dirFd, call.loadString(pathAddress)), { type: 'symlink', target });
  return 0;
}

function link(call: Call, fromFd: number, fromAddress: number, toFd: number, toAddress: number, flags: number): number {
  if (flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH)) return -EINVAL;
  const lookupFlags = (flags & AT_EMPTY_PATH) | (flags & AT_SYMLINK_FOLLOW ? 0 : AT_SYMLINK_NOFOLLOW);
  const { inode } = existingAt(call, fromFd, fromAddress, lookupFlags);
  const place = vacantAt(call, toFd, call.loadString(toAddress));
  if (inode.device !== place.parent.device) return -EXDEV;
  if (inode.type === 'directory') return -EPERM;
  if (inode.links === 0 && !inode.linkable) return -ENOENT;
  inode.linkable = false;
  tellWatchers(inode, IN_ATTRIB);
  enter(call, place, inode);
  return 0;
}

export const createCalls: Handlers = {
  mkdir: (call) => mkdir(call, AT_FDCWD, call.long(0), call.int(1)),
  mkdirat: (call) => mkdir(call, call.int(0), call.long(1), call.int(2)),
  mknod: (call) => mknod(call, AT_FDCWD, call.long(0), call.int(1)),
  mknodat: (call) => mknod(call, call.int(0), call.long(1), call.int(2)),
  symlink: (call) => symlink(call, call.long(0), AT_FDCWD, call.long(1)),
  symlinkat: (call) => symlink(call, call.long(0), call.int(1), call.long(2)),
  link: (call) => link(call, AT_FDCWD, call.long(0), AT_FDCWD, call.long(1), 0),
  linkat: (call) => link(call, call.int(0), call.long(1), call.int(2), call.long(3), call.int(4)),
};
