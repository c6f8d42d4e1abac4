// What guests do to a file's bytes. Each change keeps what a power cut needs to take it back.
import { blobOf, extentsOf, putBytes, putZeros, setAllocated, setSize } from './bytes.ts';
import { affordableBytes } from './extents.ts';
import { reportFull, spaceLeft } from './faults.ts';
import { type FileSystem, timeOf } from './file-system.ts';
import { markModified, type RegularFile } from './inode.ts';
import type { Storage } from './storage.ts';
import { beforeResize, beforeWrite, flushWithJournal, preserve } from './unsynced.ts';

/** How much of a write fits. A caller that gets 0 must fail with ENOSPC. */
export function roomFor(files: FileSystem, file: RegularFile, offset: number, lengthBytes: number): number {
  const leftBytes = spaceLeft(files, file.device);
  if (leftBytes >= lengthBytes) return lengthBytes;
  const roomBytes = affordableBytes(extentsOf(file), offset, offset + lengthBytes, leftBytes);
  if (roomBytes === lengthBytes) return roomBytes;
  file.wasRefused = true;
  reportFull(files, file.device);
  return roomBytes;
}

export function writeFile(files: FileSystem, storage: Storage, file: RegularFile, offset: number, bytes: Uint8Array) {
  beforeWrite(storage, file, offset, offset + bytes.length);
  putBytes(storage, file, offset, bytes);
  markModified(file, timeOf(files));
}

export function resizeFile(files: FileSystem, storage: Storage, file: RegularFile, sizeBytes: number): void {
  beforeResize(storage, file, sizeBytes);
  setSize(storage, file, sizeBytes);
  if (sizeBytes === 0) file.wasEmptied = true;
  if (file.mappings) setAllocated(file, 0, sizeBytes, true);
  markModified(file, timeOf(files));
}

export function punchHole(files: FileSystem, storage: Storage, file: RegularFile, start: number, end: number): void {
  const dataEnd = Math.min(end, file.sizeBytes);
  if (start < dataEnd) beforeWrite(storage, file, start, dataEnd);
  // Only what holds data is zeroed, since zeros written over a hole would take space on the host.
  const { bounds } = extentsOf(file);
  for (let index = 0; index < bounds.length; index += 2) {
    putZeros(storage, file, Math.max(start, bounds[index]!), Math.min(dataEnd, bounds[index + 1]!));
  }
  if (!file.mappings) setAllocated(file, start, end, false);
  file.isSparse = true;
  markModified(file, timeOf(files));
}

export function closeFile(storage: Storage, file: RegularFile): void {
  if (!file.wasEmptied) return;
  file.wasEmptied = false;
  flushWithJournal(storage, file);
}

/** From now until `endMapping`, the file's bytes may change without a call, so all of them count as allocated. */
export function beginMapping(files: FileSystem, storage: Storage, file: RegularFile): void {
  blobOf(storage, file);
  preserve(storage, file, 0, file.sizeBytes);
  file.mappings = (file.mappings ?? 0) + 1;
  setAllocated(file, 0, file.sizeBytes, true);
  markModified(file, timeOf(files));
}

export function endMapping(file: RegularFile): void {
  file.mappings!--;
}
