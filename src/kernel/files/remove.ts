// Calls that take a name away.
import { EBUSY, EINVAL, EISDIR, ENOENT, ENOTDIR, ENOTEMPTY } from '../../base/errno.ts';
import { listNames } from '../../disk/directory.ts';
import type { Directory, Inode } from '../../disk/inode.ts';
import { removeName } from '../../disk/names.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { AT_FDCWD, AT_REMOVEDIR, W_OK } from './constants.ts';
import { takeDiskTime } from './latency.ts';
import { requireAccess } from './permission.ts';
import { type Found, orFail, resolvePath } from './resolve.ts';
import { announceName, announceUnlinked, IN_DELETE } from './watch.ts';

export function nameAt(call: Call, dirFd: number, pathAddress: number): Found {
  return orFail(resolvePath(call, dirFd, call.loadString(pathAddress), 'never'));
}

/** Checks that the name may go, given whether the caller expects a directory. */
export function requireRemovable(call: Call, parent: Directory, inode: Inode, asDirectory: boolean): void {
  requireAccess(call, parent, W_OK);
  if (asDirectory !== (inode.type === 'directory')) fail(asDirectory ? ENOTDIR : EISDIR);
  if (inode.device !== parent.device) fail(EBUSY);
}

export function requireEmpty(call: Call, inode: Inode): void {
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
  requireRemovable(call, parent, inode, asDirectory);
  requireEmpty(call, inode);
  removeName(call.process.node.files, call.outside.storage, { parent, name });
  announceUnlinked(inode);
  announceName({ parent, name }, inode, IN_DELETE);
  takeDiskTime(call, parent, 'remove');
  return 0;
}

export const removeCalls: Handlers = {
  unlink: (call) => remove(call, AT_FDCWD, call.long(0), 0),
  rmdir: (call) => remove(call, AT_FDCWD, call.long(0), AT_REMOVEDIR),
  unlinkat: (call) => remove(call, call.int(0), call.long(1), call.int(2)),
};
