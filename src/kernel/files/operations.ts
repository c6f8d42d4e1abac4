import { EOPNOTSUPP } from '../../base/errno.ts';
import { closeFile, endMapping } from '../../disk/content.ts';
import { settle } from '../../disk/lifetime.ts';
import { canWrite, type Operations } from '../descriptors/description.ts';
import { FIONREAD, O_PATH } from '../descriptors/flags.ts';
import { TYPE_BITS } from './constants.ts';
import { releaseLocksOf } from './locks.ts';
import { type OpenFile, pathOfDescription, placeOfFile } from './open-file.ts';
import { readFile, writeToFile } from './read-write.ts';
import { announce, announceIfGone, IN_CLOSE_NOWRITE, IN_CLOSE_WRITE } from './watch.ts';

const FICLONE = 0x40049409;

export const openFileOperations: Operations<OpenFile> = {
  mode: TYPE_BITS.file,
  link: (self) => `${pathOfDescription(self)}${self.inode.links === 0 ? ' (deleted)' : ''}`,
  read: readFile,
  write: writeToFile,
  ioctl({ inode, offset }, call, request, address) {
    if (request === FICLONE) return -EOPNOTSUPP;
    if (request !== FIONREAD || inode.type !== 'file') return undefined;
    call.reserve(address, 4).writeInt32LE((inode.sizeBytes - offset) | 0);
    return 0;
  },
  close(self, kernel, powerCut) {
    const { inode } = self;
    inode.opens--;
    if (self.mapped && inode.type === 'file') endMapping(inode);
    if (inode.type === 'file' && !powerCut) closeFile(kernel.outside.storage, inode);
    releaseLocksOf(self, inode);
    if (!powerCut && !(self.flags & O_PATH)) {
      announce(placeOfFile(self), inode, canWrite(self) ? IN_CLOSE_WRITE : IN_CLOSE_NOWRITE);
    }
    announceIfGone(inode);
    settle(kernel.outside.storage, inode);
  },
};
