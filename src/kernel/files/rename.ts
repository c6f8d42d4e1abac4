import { EBUSY, EEXIST, EINVAL, ENOENT, ENOTDIR, ENOTEMPTY, EXDEV } from '../../base/errno.ts';
import { ancestry } from '../../disk/directory.ts';
import type { Directory, Inode } from '../../disk/inode.ts';
import { moveName, type Name } from '../../disk/names.ts';
import type { Call, Handlers } from '../call.ts';
import { AT_FDCWD, W_OK } from './constants.ts';
import { vacant } from './create.ts';
import { takeDiskTime } from './latency.ts';
import { requireAccess } from './permission.ts';
import { nameAt, requireEmpty, requireRemovable } from './remove.ts';
import { announceName, announceUnlinked, IN_MOVE_SELF, IN_MOVED_FROM, IN_MOVED_TO, tellWatchers } from './watch.ts';

const RENAME_NOREPLACE = 1;
const RENAME_EXCHANGE = 2;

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
  const source = nameAt(call, fromFd, fromAddress);
  const target = nameAt(call, toFd, toAddress);
  if (!source.parent) return -EBUSY;
  if (!target.parent) return flags === RENAME_NOREPLACE ? -EEXIST : -EBUSY;
  const from = { parent: source.parent, name: source.name };
  const to = { parent: target.parent, name: target.name };
  const moved = source.inode;
  const replaced = target.inode;
  if (from.parent.device !== to.parent.device) return -EXDEV;
  if (!moved || (exchange && !replaced)) return -ENOENT;
  if (replaced && flags === RENAME_NOREPLACE) return -EEXIST;
  const movesDirectory = moved.type === 'directory';
  const arrivesAsDirectory = exchange ? replaced?.type === 'directory' : movesDirectory;
  if ((source.trailingSlash && !movesDirectory) || (target.trailingSlash && !arrivesAsDirectory)) return -ENOTDIR;
  if (isWithin(to.parent, moved)) return -EINVAL;
  if (isWithin(from.parent, replaced)) return exchange ? -EINVAL : -ENOTEMPTY;
  if (moved === replaced) return 0;
  requireRemovable(call, from.parent, moved, movesDirectory);
  if (replaced) requireRemovable(call, to.parent, replaced, arrivesAsDirectory);
  else vacant(call, target);
  // Its `..` entry changes.
  if (movesDirectory && from.parent !== to.parent) requireAccess(call, moved, W_OK);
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

export const renameCalls: Handlers = {
  rename: (call) => rename(call, AT_FDCWD, call.long(0), AT_FDCWD, call.long(1), 0),
  renameat: (call) => rename(call, call.int(0), call.long(1), call.int(2), call.long(3), 0),
  renameat2: (call) => rename(call, call.int(0), call.long(1), call.int(2), call.long(3), call.int(4)),
};
