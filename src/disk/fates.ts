// Draws about a file are keyed by its path from the node's working directory, not by its inode number,
// so that a seed means the same faults wherever the project is checked out.
import { drawInteger, fate } from '../timeline/fate.ts';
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

/** One draw of the seed for each operation. */
export interface Salts {
  seed: bigint;
  values: number[];
}

export function fateKeyOf(files: FileSystem, inode: Inode): number {
  if (inode.fateKey === undefined) {
    const path = `${inode.origin ?? pathOf(files, inode)}/`;
    inode.fateKey = inodeNumber(
      path.startsWith(`${files.startFolder}/`) ? `.${path.slice(files.startFolder.length)}` : path,
    );
  }
  return inode.fateKey;
}

function saltsOf(files: FileSystem): number[] {
  const { seed } = files.timeline;
  if (files.salts?.seed !== seed) {
    const values = OPERATIONS.map((operation) => drawInteger(fate(seed, `disk:${files.index}:${operation}`), 2 ** 32));
    files.salts = { seed, values };
  }
  return files.salts.values;
}

/** Every bit of the input affects every bit of the result. */
function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/**
 * A draw in [0, 1) that depends only on the seed, the node, the file, the operation and how many such came before.
 * It is a hash, because starting a stream for each would cost more than most operations do.
 */
export function drawNext(files: FileSystem, inode: Inode, operation: Operation): number {
  const index = OPERATIONS.indexOf(operation);
  const slot = inode.device.kind === 'volume' ? files.index * OPERATIONS.length + index : index;
  const sequences = (inode.sequences ??= []);
  const sequence = sequences[slot] ?? 0;
  sequences[slot] = sequence + 1;
  const key = fateKeyOf(files, inode);
  return (scramble(scramble(scramble(saltsOf(files)[index]! ^ key) ^ (key / 2 ** 32)) ^ sequence) >>> 0) / 2 ** 32;
}
