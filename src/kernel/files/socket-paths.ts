// The names that Unix sockets have among the files.
import { EACCES, EADDRINUSE, ECONNREFUSED, EEXIST, ENOENT } from '../../base/errno.ts';
import { type Call, CallFailure } from '../call.ts';
import { AT_FDCWD, W_OK } from './constants.ts';
import { create, masked, vacantAt } from './create.ts';
import { permits } from './permission.ts';
import { resolvePath } from './resolve.ts';

/** Gives a Unix socket a name. Returns 0 or a negated errno. */
export function bindSocketPath(call: Call, path: string, socket: object): number {
  try {
    create(call, vacantAt(call, AT_FDCWD, path), { type: 'socket', mode: masked(call, 0o777) }).endpoint = socket;
    return 0;
  } catch (failure) {
    if (!(failure instanceof CallFailure)) throw failure;
    return failure.errno === EEXIST ? -EADDRINUSE : -failure.errno;
  }
}

/** The socket that was bound to the path, which may have closed since, or a negated errno. */
export function lookupSocketPath(call: Call, path: string): object | number {
  const found = resolvePath(call, AT_FDCWD, path, 'always');
  if (typeof found === 'number') return found;
  const { inode } = found;
  if (!inode) return -ENOENT;
  if (!permits(call, inode, W_OK)) return -EACCES;
  return (inode.type === 'socket' && inode.endpoint) || -ECONNREFUSED;
}
