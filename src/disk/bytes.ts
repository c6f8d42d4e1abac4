// A file's bytes as the page cache has them, and the space that they take. Nothing here knows what is durable.
import { NO_BYTES } from '../base/bytes.ts';
import { createExtents, type Extents, setExtent } from './extents.ts';
import type { Inode, RegularFile } from './inode.ts';
import { type BlobId, CHUNK_BYTES, type HostEntry, type Storage } from './storage.ts';

/** Stops at the end of the file and after one chunk. The result is valid until the next use of the storage. */
export function readBytes(storage: Storage, file: RegularFile, offset: number, lengthBytes: number): Uint8Array {
  const countBytes = Math.min(lengthBytes, file.sizeBytes - offset, CHUNK_BYTES);
  if (countBytes <= 0) return NO_BYTES;
  if (file.blob !== undefined) return storage.readBlob(file.blob, offset, countBytes);
  return (
    file.text?.subarray(offset, offset + countBytes) ??
    storage.readHost(file.origin!, offset, countBytes, file.sizeBytes)
  );
}

export function readWhole(storage: Storage, file: RegularFile): Buffer {
  const bytes = Buffer.alloc(file.sizeBytes);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) bytes.set(readBytes(storage, file, at, CHUNK_BYTES), at);
  return bytes;
}

/** Whether its bytes are still those of the host's file. */
function isHosts(file: RegularFile): boolean {
  return file.origin !== undefined && file.blob === undefined && (file.sizeBytes > 0 || !file.touched);
}

/** The user may have saved the file since a guest first looked it up. */
function follow(file: RegularFile, entry: HostEntry | undefined): void {
  if (entry?.type !== 'file') return;
  if (file.sizeBytes !== entry.sizeBytes) {
    file.sizeBytes = entry.sizeBytes;
    file.chargedBytes = isReachable(file) ? entry.sizeBytes : 0;
    file.extents = undefined;
  }
  if (!file.touched && entry.modifiedNs !== undefined) file.modifiedNs = file.changedNs = entry.modifiedNs;
}

/** Call it before a guest is shown the inode's size and dates. */
export function noteStat(storage: Storage, inode: Inode): void {
  if (inode.origin === undefined) return;
  const entry = storage.statHost(inode.origin);
  if (inode.type === 'file' && isHosts(inode)) follow(inode, entry);
}

/** Says whether the bytes can be read: a guest's rights end where those of the user who runs Weft do. */
export function openBacking(storage: Storage, inode: Inode): boolean {
  if (inode.type !== 'file' || !isHosts(inode)) return true;
  const entry = storage.openHost(inode.origin!);
  follow(inode, entry);
  return entry !== undefined;
}

/** The file's own bytes, which are copied from the host on first use. */
export function blobOf(storage: Storage, file: RegularFile): BlobId {
  if (file.blob === undefined) {
    if (file.sizeBytes > 0) openBacking(storage, file);
    file.blob = storage.createBlob(file.sizeBytes > 0 ? file.origin : undefined);
    if (file.text) storage.writeBlob(file.blob, 0, file.text);
    storage.resizeBlob(file.blob, file.sizeBytes);
    file.device.inheritedBytes += file.sizeBytes;
  }
  return file.blob;
}

/** Empties a file that was never copied, without copying it. */
export function abandonOrigin(file: RegularFile): void {
  if (file.blob !== undefined) return;
  file.device.inheritedBytes += file.sizeBytes;
  file.sizeBytes = 0;
}

export function extentsOf(file: RegularFile): Extents {
  return (file.extents ??= createExtents(file.sizeBytes));
}

export function allocatedBytes(file: RegularFile): number {
  return file.extents?.totalBytes ?? file.sizeBytes;
}

export function setAllocated(file: RegularFile, start: number, end: number, allocated: boolean): void {
  setExtent(extentsOf(file), start, end, allocated);
  charge(file);
}

export function putBytes(storage: Storage, file: RegularFile, offset: number, bytes: Uint8Array): void {
  storage.writeBlob(blobOf(storage, file), offset, bytes);
  setAllocated(file, offset, offset + bytes.length, true);
  file.sizeBytes = Math.max(file.sizeBytes, offset + bytes.length);
}

export function putZeros(storage: Storage, file: RegularFile, start: number, end: number): void {
  const zeros = new Uint8Array(Math.max(0, Math.min(end - start, CHUNK_BYTES)));
  for (let at = start; at < end; at += zeros.length) {
    storage.writeBlob(blobOf(storage, file), at, zeros.subarray(0, end - at));
  }
}

export function setSize(storage: Storage, file: RegularFile, sizeBytes: number): void {
  setAllocated(file, sizeBytes, Number.MAX_SAFE_INTEGER, false);
  if (sizeBytes === file.sizeBytes) return;
  if (sizeBytes === 0) abandonOrigin(file);
  storage.resizeBlob(blobOf(storage, file), sizeBytes);
  file.sizeBytes = sizeBytes;
}

export function isReachable(inode: Inode): boolean {
  return inode.links > 0 || inode.opens > 0;
}

/** Brings the device's use of space up to date with the file. */
export function charge(file: RegularFile): void {
  const dueBytes = isReachable(file) ? allocatedBytes(file) : 0;
  file.device.usedBytes += dueBytes - file.chargedBytes;
  file.chargedBytes = dueBytes;
}
