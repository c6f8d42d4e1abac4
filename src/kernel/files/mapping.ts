// The real files that the shim maps. Only a private mapping ever points at one of the user's.
import { EACCES, EBADF, ELOOP, ENODEV, ENOENT, EPERM } from '../../base/errno.ts';
import { blobOf, openBacking, readBytes } from '../../disk/bytes.ts';
import { beginMapping } from '../../disk/content.ts';
import { pathOf } from '../../disk/file-system.ts';
import type { RegularFile } from '../../disk/inode.ts';
import type { BlobId, Owner, Storage } from '../../disk/storage.ts';
import type { Kernel } from '../../world.ts';
import type { Call } from '../call.ts';
import { canRead, canWrite, type Description } from '../descriptors/description.ts';
import { O_PATH } from '../descriptors/flags.ts';
import type { Process } from '../process/process.ts';
import { AT_EMPTY_PATH, AT_SYMLINK_NOFOLLOW, X_OK } from './constants.ts';
import { ownerOf, permits } from './permission.ts';
import { resolveAt } from './resolve.ts';
import { isSealed, WRITE_SEALS } from './seals.ts';

export interface MappingSource {
  /** One character for each byte. */
  hostPath: string;
  /** The same for all mappings of one inode. */
  key: string;
  /** Whether to open it for writing, which is also what lets `mprotect` make a shared mapping writable. */
  writable: boolean;
  /** Absent for a file of the host's. */
  blob: BlobId | undefined;
}

export interface Executable {
  path: string;
  hostPath: string;
  mode: number;
  owner: Owner;
  read(offset: number, lengthBytes: number): Buffer;
}

function backingPathOf(storage: Storage, file: RegularFile, isShared: boolean): string {
  const isHosts = file.blob === undefined && file.origin !== undefined;
  return isHosts ? storage.exposeHost(file.origin!) : storage.exposeBlob(blobOf(storage, file), isShared);
}

/** From now until the description is closed, its file may change without a call. */
export function expectStores(storage: Storage, self: Description): void {
  if (self.kind !== 'file' || self.inode.type !== 'file' || self.mapped) return;
  self.mapped = true;
  beginMapping(self.files, storage, self.inode);
}

export function mappingSource(
  call: Call,
  self: Description,
  { shared, writable }: { shared: boolean; writable: boolean },
): MappingSource | number {
  if (self.flags & O_PATH) return -EBADF;
  if (!canRead(self) || (shared && writable && !canWrite(self))) return -EACCES;
  if (self.kind !== 'file' || self.inode.type !== 'file') return -ENODEV;
  const { files, inode } = self;
  const { storage } = call.outside;
  const sealed = isSealed(inode, WRITE_SEALS);
  if (shared && writable && sealed) return -EPERM;
  // Even a read-only shared mapping must see later writes, which go to the copy.
  if (shared) blobOf(storage, inode);
  if (shared && writable) expectStores(storage, self);
  const key = `${inode.device.kind === 'volume' ? 'volume' : files.index}:${inode.number}`;
  const hostPath = backingPathOf(storage, inode, shared);
  return { hostPath, key, blob: inode.blob, writable: shared && canWrite(self) && !sealed };
}

/** Zeroed memory for processes to share. Give `blob` to `storage.deleteBlob` when nothing will map it again. */
export function createSharedMemory({ outside: { storage } }: Kernel, sizeBytes: number) {
  const blob: BlobId = storage.createBlob();
  storage.resizeBlob(blob, sizeBytes);
  return { key: `memory:${blob}`, blob };
}

/** An empty path means the descriptor itself. */
export function openExecutable(
  { world, outside }: Kernel,
  process: Process,
  dirFd: number,
  path: string,
  followLinks: boolean,
): Executable | number {
  const viewer = { world, outside, process };
  const found = resolveAt(
    viewer,
    dirFd,
    path,
    (dirFd >= 0 ? AT_EMPTY_PATH : 0) | (followLinks ? 0 : AT_SYMLINK_NOFOLLOW),
  );
  if (typeof found === 'number') return found;
  const { inode } = found;
  if (!inode) return found.description ? -EACCES : -ENOENT;
  if (inode.type === 'symlink') return -ELOOP;
  if (inode.type !== 'file' || !permits(viewer, inode, X_OK) || !openBacking(viewer.outside.storage, inode)) {
    return -EACCES;
  }
  return {
    path: pathOf(process.node.files, found),
    hostPath: backingPathOf(outside.storage, inode, false),
    mode: inode.mode,
    owner: ownerOf(viewer, inode),
    read: (offset, lengthBytes) => Buffer.from(readBytes(outside.storage, inode, offset, lengthBytes)),
  };
}
