// Files that exist only in memory, and have no name.
import { EINVAL } from '../../base/errno.ts';
import { makeInode } from '../../disk/names.ts';
import type { Handlers } from '../call.ts';
import { O_RDWR } from '../descriptors/flags.ts';
import { install, lowestFreeFd } from '../descriptors/table.ts';
import { NAME_MAX, O_LARGEFILE } from './constants.ts';
import { describeFile } from './open-file.ts';
import { F_SEAL_SEAL } from './seals.ts';

const MFD_CLOEXEC = 0x1;

const MFD_ALLOW_SEALING = 0x2;

export const memoryFileCalls: Handlers = {
  memfd_create(call) {
    const name = `memfd:${call.loadString(call.long(0))}`;
    const flags = call.int(1);
    if (name.length > NAME_MAX || flags & ~(MFD_CLOEXEC | MFD_ALLOW_SEALING)) return -EINVAL;
    const fd = lowestFreeFd(call.process);
    const { files } = call.process.node;
    const inode = makeInode(files, { parent: files.sharedMemory, name }, { type: 'file', mode: 0o777, sizeBytes: 0 });
    inode.parent = undefined;
    inode.seals = flags & MFD_ALLOW_SEALING ? 0 : F_SEAL_SEAL;
    return install(call.process, describeFile(call, inode, inode, O_RDWR | O_LARGEFILE), !!(flags & MFD_CLOEXEC), fd);
  },
};
