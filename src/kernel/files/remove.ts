// Calls that take a name away.
import { EBUSY, EEXIST, EINVAL, EISDIR, ENOENT, ENOTDIR, ENOTEMPTY, EXDEV } from '../../base/errno.ts';
import { ancestry, listNames } from '../../disk/directory.ts';
import type { Directory, Inode } from '../../disk/inode.ts';
import { moveName, type Name, removeName } from '../../disk/names.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { AT_FDCWD, AT_REMOVEDIR, W_OK } from './constants.ts';
import { vacant } from './create.ts';
import { takeDiskTime } from './latency.ts';
import { requireAccess } from './permission.ts';
import { type Found, orFail, resolvePath } from './resolve.ts';
import {
  announceName,
  announceUnlinked,
  IN_DELETE,
  IN_MOVE_SELF,
  IN_MOVED_FROM,
  IN_MOVED_TO,
  tellWatchers,
} from './watch.ts';

const [RENAME_NOREPLACE, RENAME_EXCHANGE] = [1, 2];

function nameAt(call: Call, dirFd: number, pathAddress: number): Found {
  return orFail(resolvePath(call, dirFd, call.loadString(pathAddress), 'never'));
}

/** Checks that the name may go, given whether the caller expects a directory. */
function requireRemovable(parent: Directory, inode: Inode, asDirectory: boolean): void {
  requireAccess(parent, W_OK);
  if (asDirectory !== (inode.type === 'directory')) fail(asDirectory ? ENOTDIR : EISDIR);
  if (inode.device !== parent.device) fail(EBUSY);
}

function requireEmpty(call: Call, inode: Inode): void {
  if (inode.type === 'directory' && listNames(call.outside.storage, inode).length > 0) fail(ENOTEMPTY);
}

function remove(call: Call, dirFd: number, pathAddress: number, flags: number): number {
  if (flags & ~AT_REMOVEDIR) return -EINVAL;
  const asDirectory = flags !== 0;
  const { parent, name, inode, trailingSlash } = nameAt(call, dirFd, pathAddress);
  if (!parent) return !asDirectory ? -EISDIR : name === '.' ? -EINVAL : name === '..' ? -ENOTEMPTY : -EBUSY;
  if (!inode) {
    takeDiskTime(call, parent, 'lookup');
    return -ENOENT;
  }
  if (trailingSlash && inode.type !== 'directory') return -ENOTDIR;
  requireRemovable(parent, inode, asDirectory);
  requireEmpty(call, inode);
  removeName(call.process.node.files, call.outside.storage, { parent, name });
  announceUnlinked(inode);
  announceName({ parent, name }, inode, IN_DELETE);
  takeDiskTime(call, parent, 'remove');
  return 0;
}

const isWithin = (directory: Directory, top: Inode | undefined) => ancestry(directory).some((above) => above === top);

function rename(
  call: Call,
  fromFd: number,
  fromAddress: number,
  toFd: number,
  toAddress: number,
  flags: number,
): number {
  if (flags !== 0 && flags !== RENAME_NOREPLACE && flags !== RENAME_EXCHANGE) return -EINVAL;
  const exchange = flags === RENAME_EXCHANGE;
  const [source, target] = [nameAt(call, fromFd, fromAddress), nameAt(call, toFd, toAddress)];
  if (!source.parent) return -EBUSY;
  if (!target.parent) return flags === RENAME_NOREPLACE ? -EEXIST : -EBUSY;
  const from = { parent: source.parent, name: source.name };
  const to = { parent: target.parent, name: target.name };
  const [moved, replaced] = [source.inode, target.inode];
  if (from.parent.device !== to.parent.device) return -EXDEV;
  if (!moved || (exchange && !replaced)) return -ENOENT;
  if (replaced && flags === RENAME_NOREPLACE) return -EEXIST;
  const movesDirectory = moved.type === 'directory';
  const arrivesAsDirectory = exchange ? replaced?.type === 'directory' : movesDirectory;
  if ((source.trailingSlash && !movesDirectory) || (target.trailingSlash && !arrivesAsDirectory)) return -ENOTDIR;
  if (isWithin(to.parent, moved)) return -EINVAL;
  if (isWithin(from.parent, replaced)) return exchange ? -EINVAL : -ENOTEMPTY;
  if (moved === replaced) return 0;
  requireRemovable(from.parent, moved, movesDirectory);
  if (replaced) requireRemovable(to.parent, replaced, arrivesAsDirectory);
  else vacant(call, target);
  // Its `..` entry changes.
  if (movesDirectory && from.parent !== to.parent) requireAccess(moved, W_OK);
  if (replaced && !exchange) requireEmpty(call, replaced);

  moveName(call.process.node.files, call.outside.storage, from, to, exchange);
  announceMove(call, from, to, moved);
  if (replaced && exchange) announceMove(call, to, from, replaced);
  else if (replaced) announceUnlinked(replaced);
  takeDiskTime(call, moved, 'rename');
  return 0;
}

function announceMove(call: Call, from: Name, to: Name, inode: Inode): void {
  const cookie = ++call.process.node.files.renames;
  announceName(from, inode, IN_MOVED_FROM, cookie);
  announceName(to, inode, IN_MOVED_TO, cookie);
  tellWatchers(inode, IN_MOVE_SELF);
}

export const removeCalls: Handlers = {
  unlink: (call) => remove(call, AT_FDCWD, call.long(0), 0),
  rmdir: (call) => remove(call, AT_FDCWD, call.long(0), AT_REMOVEDIR),
  unlinkat: (call) => remove(call, call.int(0), call.long(1), call.int(2)),
  rename: (call) => rename(call, AT_FDCWD, call.long(0), AT_FDCWD, call.long(1), 0),
  renameat: (call) => rename(call, call.int(0), call.long(1), call.int(2), call.long(3), 0),
  renameat2: (call) => rename(call, call.int(0), call.long(1), call.int(2), call.long(3), call.int(4)),
};
