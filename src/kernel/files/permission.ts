// Who owns a file, and who may use it. The machine's own files are root's, and not even root changes them.
import { EACCES } from '../../base/errno.ts';
import type { Inode } from '../../disk/inode.ts';
import type { Owner } from '../../disk/storage.ts';
import { fail } from '../call.ts';
import type { Viewer } from '../machine/tree.ts';
import { W_OK, X_OK } from './constants.ts';

type User = Pick<Viewer, 'process'>;

const ROOT: Owner = { uid: 0, gid: 0 };
const ANYONE_MAY_RUN = 0o111;

export function ownerOf({ process }: User, inode: Inode): Owner {
  // `top` takes a process's user from the owner of its folder.
  const isRoots =
    inode.device.kind === 'machine' && !(inode.type === 'directory' && /^\/proc\/\d/.test(inode.machinePath ?? ''));
  return isRoots ? ROOT : (inode.owner ?? process.settings.ids.effective);
}

export function mayChange(user: User, inode: Inode): boolean {
  const { effective, isCapable } = user.process.settings.ids;
  return inode.device.kind !== 'machine' && (isCapable || ownerOf(user, inode).uid === effective.uid);
}

/** `wanted` is a mask of R_OK, W_OK and X_OK. */
export function permits(user: User, inode: Inode, wanted: number): boolean {
  const { effective, groups, isCapable } = user.process.settings.ids;
  if (inode.device.kind === 'machine' && wanted & W_OK) return (inode.mode & W_OK) !== 0;
  if (isCapable) return !(wanted & X_OK) || inode.type === 'directory' || (inode.mode & ANYONE_MAY_RUN) !== 0;
  const { uid, gid } = ownerOf(user, inode);
  const shift = uid === effective.uid ? 6 : gid === effective.gid || groups.includes(gid) ? 3 : 0;
  return ((inode.mode >> shift) & wanted) === wanted;
}

export function requireAccess(user: User, inode: Inode, wanted: number): void {
  if (!permits(user, inode, wanted)) fail(EACCES);
}
