// The guest user owns every file but the machine's own, which are root's.
import { EACCES } from '../../base/errno.ts';
import type { Inode } from '../../disk/inode.ts';
import { fail } from '../call.ts';

export function isOwned(inode: Inode): boolean {
  if (inode.device.kind !== 'machine') return true;
  // `top` takes a process's user from the owner of its folder.
  return inode.type === 'directory' && /^\/proc\/\d/.test(inode.machinePath ?? '');
}

/** `wanted` is a mask of R_OK, W_OK and X_OK. */
export function permits(inode: Inode, wanted: number): boolean {
  return ((isOwned(inode) ? inode.mode >> 6 : inode.mode) & wanted) === wanted;
}

export function requireAccess(inode: Inode, wanted: number): void {
  if (!permits(inode, wanted)) fail(EACCES);
}
