// Files that exist only in memory and have no name, and the seals that they can carry.
import { EBUSY, EINVAL, EPERM } from '../../base/errno.ts';
import type { Inode } from '../../disk/inode.ts';
import { makeInode } from '../../disk/names.ts';
import { fail, type Handlers } from '../call.ts';
import { O_RDWR } from '../descriptors/flags.ts';
import { install, lowestFreeFd } from '../descriptors/table.ts';
import { NAME_MAX, O_LARGEFILE } from './constants.ts';
import { canWrite, describeFile, type OpenFile } from './open-file.ts';

const F_SEAL_SEAL = 0x1;
export const F_SEAL_SHRINK = 0x2;
export const F_SEAL_GROW = 0x4;
const F_SEAL_WRITE = 0x8;
const F_SEAL_FUTURE_WRITE = 0x10;
export const WRITE_SEALS = F_SEAL_WRITE | F_SEAL_FUTURE_WRITE;
const ALL_SEALS = 0x1f;
const MFD_CLOEXEC = 0x1;
const MFD_ALLOW_SEALING = 0x2;

declare module '../../disk/inode.ts' {
  interface InodeBase {
    seals?: number;
  }
}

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

export const memoryFileCalls: Handlers = {
  memfd_create(call) {
    const [name, flags] = [`memfd:${call.loadString(call.long(0))}`, call.int(1)];
    if (name.length > NAME_MAX || flags & ~(MFD_CLOEXEC | MFD_ALLOW_SEALING)) return -EINVAL;
    const fd = lowestFreeFd(call.process);
    const { files } = call.process.node;
    const inode = makeInode(files, { parent: files.sharedMemory, name }, { type: 'file', mode: 0o777, sizeBytes: 0 });
    inode.parent = undefined;
    inode.seals = flags & MFD_ALLOW_SEALING ? 0 : F_SEAL_SEAL;
    return install(call.process, describeFile(call, inode, inode, O_RDWR | O_LARGEFILE), !!(flags & MFD_CLOEXEC), fd);
  },
};
