// Draws about a file are keyed by its path from the node's working directory, not by its inode number,
// so that a seed means the same faults wherever the project is checked out.
import { draw, subkey } from '../timeline/draw.ts';
import { type FileSystem, pathOf } from './file-system.ts';
import { type Inode, inodeNumber } from './inode.ts';

const OPERATIONS = [
  'lookup',
  'open',
  'create',
  'read',
  'write',
  'truncate',
  'attribute',
  'rename',
  'remove',
  'fsync',
  'lie',
  'eioRead',
  'eioWrite',
  'eioFsync',
] as const;
export type Operation = (typeof OPERATIONS)[number];

export function fateKeyOf(files: FileSystem, inode: Inode): number {
  if (inode.fateKey === undefined) {
    const path = `${inode.origin ?? pathOf(files, inode)}/`;
    inode.fateKey = inodeNumber(
      path.startsWith(`${files.startFolder}/`) ? `.${path.slice(files.startFolder.length)}` : path,
    );
  }
  return inode.fateKey;
}

/** A draw that depends only on the seed, the node, the file, the operation and how many such came before. */
export function drawNext(files: FileSystem, inode: Inode, operation: Operation): number {
  const index = OPERATIONS.indexOf(operation);
  const purpose = files.index * OPERATIONS.length + index;
  const slot = inode.device.kind === 'volume' ? purpose : index;
  const sequences = (inode.sequences ??= []);
  const sequence = sequences[slot] ?? 0;
  sequences[slot] = sequence + 1;
  return draw(subkey(subkey(files.timeline.seedKey, fateKeyOf(files, inode)), purpose), sequence);
}
