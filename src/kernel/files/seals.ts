// The seals that a memory file can carry.
import { EBUSY, EINVAL, EPERM } from '../../base/errno.ts';
import type { Inode } from '../../disk/inode.ts';
import { fail } from '../call.ts';
import { canWrite } from '../descriptors/description.ts';
import type { OpenFile } from './open-file.ts';

export const F_SEAL_SEAL = 0x1;
export const F_SEAL_SHRINK = 0x2;
export const F_SEAL_GROW = 0x4;
const F_SEAL_WRITE = 0x8;
const F_SEAL_FUTURE_WRITE = 0x10;
export const WRITE_SEALS = F_SEAL_WRITE | F_SEAL_FUTURE_WRITE;
const ALL_SEALS = 0x1f;

export function isSealed(inode: Inode, seals: number): boolean {
  return ((inode.seals ?? 0) & seals) !== 0;
}

export function sealsOf({ inode }: OpenFile): number {
  return inode.device.kind === 'memory' ? (inode.seals ?? F_SEAL_SEAL) : fail(EINVAL);
}

export function addSeals(self: OpenFile, seals: number): number {
  if (!canWrite(self)) return -EPERM;
  if (seals & ~ALL_SEALS) return -EINVAL;
  if (sealsOf(self) & F_SEAL_SEAL) return -EPERM;
  if (seals & F_SEAL_WRITE && self.inode.type === 'file' && self.inode.mappings) return -EBUSY;
  self.inode.seals = sealsOf(self) | seals;
  return 0;
}
