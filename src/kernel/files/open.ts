import { EACCES, EEXIST, EINVAL, EISDIR, ELOOP, ENOENT, ENOTDIR, ENXIO } from '../../base/errno.ts';
import { openBacking } from '../../disk/bytes.ts';
import { resizeFile } from '../../disk/content.ts';
import type { Directory } from '../../disk/inode.ts';
import { makeInode } from '../../disk/names.ts';
import type { Call, Handlers } from '../call.ts';
import type { Description } from '../descriptors/description.ts';
import { O_ACCMODE, O_CLOEXEC, O_PATH, O_RDONLY, O_WRONLY } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { createPipe, openFifo, type Pipe } from '../descriptors/pipe.ts';
import { install, lowestFreeFd } from '../descriptors/table.ts';
import {
  AT_FDCWD,
  O_CREAT,
  O_DIRECTORY,
  O_EXCL,
  O_LARGEFILE,
  O_NOCTTY,
  O_NOFOLLOW,
  O_TMPFILE,
  O_TRUNC,
  R_OK,
  S_IFMT,
  TYPE_BITS,
  W_OK,
  X_OK,
} from './constants.ts';
import { create, masked, vacant } from './create.ts';
import { takeDiskTime } from './latency.ts';
import { describeFile } from './open-file.ts';
import { permits, requireAccess } from './permission.ts';
import { type Existing, exists, type Follow, type Found, resolvePath } from './resolve.ts';
import { announce, IN_MODIFY, IN_OPEN } from './watch.ts';

const OPEN_ONLY_FLAGS = O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC;
const PATH_FLAGS = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

const statusFlags = (flags: number) => (flags & ~OPEN_ONLY_FLAGS) | (flags & O_PATH ? 0 : O_LARGEFILE);
const isExclusive = (flags: number) => (flags & (O_CREAT | O_EXCL)) === (O_CREAT | O_EXCL);

function followOf(flags: number): Follow {
  if (flags & O_CREAT) return flags & (O_EXCL | O_NOFOLLOW) ? 'never' : 'bare';
  return flags & O_NOFOLLOW ? 'slash' : 'always';
}

function open(call: Call, dirFd: number, pathAddress: number, flags: number, mode: number): number {
  if (flags & O_PATH) flags &= PATH_FLAGS;
  if (flags & O_CREAT && flags & O_DIRECTORY) return -EINVAL;
  if (flags & O_TMPFILE && (!(flags & O_DIRECTORY) || (flags & O_ACCMODE) === O_RDONLY)) return -EINVAL;
  const fd = lowestFreeFd(call.process);
  const path = call.loadString(pathAddress);
  const found = resolvePath(call, dirFd, path, followOf(flags));
  if (typeof found === 'number') return found;
  if (flags & O_CREAT && found.trailingSlash && found.parent) return -EISDIR;
  const opened = exists(found) ? openExisting(call, found, flags, mode) : openMissing(call, found, flags, mode);
  return typeof opened === 'number' ? opened : install(call.process, opened, (flags & O_CLOEXEC) !== 0, fd);
}

function openMissing(call: Call, found: Found, flags: number, mode: number): Description | number {
  if (found.description) return reopen(found.description, flags);
  if (!(flags & O_CREAT)) {
    takeDiskTime(call, found.parent, 'lookup');
    return -ENOENT;
  }
  const inode = create(call, vacant(call, found), { type: 'file', mode: masked(call, mode), sizeBytes: 0 });
  announce(found, inode, IN_OPEN);
  return describeFile(call, inode, found, statusFlags(flags));
}

/** /proc/self/fd/N of a pipe or device gives the same description again, where Linux would make a new one. */
function reopen(description: Description, flags: number): Description | number {
  const type = operationsOf(description).mode & S_IFMT;
  if (flags & O_DIRECTORY) return -ENOTDIR;
  return type === 0 || type === TYPE_BITS.socket ? -ENXIO : description;
}

function openExisting(call: Call, found: Existing, flags: number, mode: number): Description | number {
  const { inode, synthetic } = found;
  const writes = (flags & O_ACCMODE) !== O_RDONLY || (flags & O_TRUNC) !== 0;
  if (isExclusive(flags)) {
    takeDiskTime(call, inode, 'lookup');
    return -EEXIST;
  }
  if (flags & O_DIRECTORY && inode.type !== 'directory') return -ENOTDIR;
  if (flags & O_PATH) return describeFile(call, inode, found, statusFlags(flags));
  if (inode.type === 'symlink') return -ELOOP;
  if (inode.type === 'directory' && flags & O_TMPFILE) return openNameless(call, inode, flags, mode);
  if (inode.type === 'directory' && (writes || flags & O_CREAT)) return -EISDIR;
  const wanted = ((flags & O_ACCMODE) === O_WRONLY ? 0 : R_OK) | (writes ? W_OK : 0);
  if (!permits(call, inode, wanted) || !openBacking(call.outside.storage, inode)) return -EACCES;
  if (synthetic?.type === 'device') return synthetic.open(statusFlags(flags));
  if (inode.type === 'fifo') return openFifo(call, (inode.endpoint ??= createPipe()) as Pipe, statusFlags(flags));
  if (inode.type === 'socket' || inode.type === 'device') return -ENXIO;

  announce(found, inode, IN_OPEN);
  if (inode.type === 'file' && flags & O_TRUNC) {
    resizeFile(call.process.node.files, call.outside.storage, inode, 0);
    announce(found, inode, IN_MODIFY);
  }
  takeDiskTime(call, inode, 'open');
  return describeFile(call, inode, found, statusFlags(flags));
}

function openNameless(call: Call, parent: Directory, flags: number, mode: number): Description {
  requireAccess(call, parent, W_OK | X_OK);
  const place = { parent, name: `#${parent.created}` };
  const inode = makeInode(call.process.node.files, place, { type: 'file', mode: masked(call, mode), sizeBytes: 0 });
  inode.linkable = !(flags & O_EXCL);
  takeDiskTime(call, inode, 'create');
  return describeFile(call, inode, place, statusFlags(flags));
}

export const openCalls: Handlers = {
  open: (call) => open(call, AT_FDCWD, call.long(0), call.int(1), call.int(2)),
  openat: (call) => open(call, call.int(0), call.long(1), call.int(2), call.int(3)),
  creat: (call) => open(call, AT_FDCWD, call.long(0), O_CREAT | O_WRONLY | O_TRUNC, call.int(1)),
};
