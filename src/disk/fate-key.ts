// Draws about a file are keyed by its path from the node's working directory, not by its inode number,
// so that a seed means the same faults wherever the project is checked out.
import { type FileSystem, pathOf } from './file-system.ts';
import { type Inode, inodeNumber } from './inode.ts';

export function fateKeyOf(files: FileSystem, inode: Inode): number {
  if (inode.fateKey === undefined) {
    const path = `${inode.origin ?? pathOf(files, inode)}/`;
    inode.fateKey = inodeNumber(
      path.startsWith(`${files.startFolder}/`) ? `.${path.slice(files.startFolder.length)}` : path,
    );
  }
  return inode.fateKey;
}
