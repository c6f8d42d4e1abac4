// The bytes that guests wrote. Small blobs stay in memory while there is room, and the rest live in scratch files.
import {
  chmodSync,
  constants,
  copyFileSync,
  fstatSync,
  ftruncateSync,
  linkSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { getSystemErrorName } from 'node:util';
import { NO_BYTES } from '../../base/bytes.ts';
import { NeedsColdRun } from '../../base/errors.ts';
import { fromBytePath, toBytePath } from '../../disk/path-text.ts';
import { type BlobId } from '../../disk/storage.ts';
import { addon } from '../addon.ts';
import { makeScratch } from '../scratch.ts';
import { fsPath } from './fs-path.ts';
import { spendHostSpace } from './host-space.ts';
import { OpenFiles } from './open-files.ts';

const LARGEST_IN_MEMORY_BYTES = 4 * 2 ** 20;
const MEMORY_BUDGET_BYTES = 48 * 2 ** 20;

interface Blob {
  sizeBytes: number;
  /** All zeros past `sizeBytes`. Absent once the blob is in a file. */
  memory: Uint8Array | undefined;
  path: string | undefined;
  /** A fork may have the same memory or file, so it must be copied before it changes. */
  shared: boolean;
  /** Guests may have mapped the file, so it must stay the same one. */
  exposed: boolean;
  /** Who has a private mapping of it that came through a fork. That cannot be moved to another file, so the blob must not change. */
  pinnedBy?: string;
}

/** What guests have mapped at the moment of a fork. */
export interface MappedBlobs {
  shared: Set<BlobId>;
  /** With who maps each. */
  private: Map<BlobId, string>;
}

function refuseChange({ pinnedBy }: Blob): void {
  if (pinnedBy) throw new NeedsColdRun(`a file changes that ${pinnedBy} had mapped privately before the fork`);
}

export class BlobStore {
  private readonly blobs = new Map<BlobId, Blob>();
  private readonly files = new OpenFiles(constants.O_RDWR | constants.O_CREAT);
  private readonly folder: string;
  private lastId = 0;
  private lastFileNumber = 0;
  memoryBytes = 0;

  constructor(scratchDir: string) {
    this.folder = toBytePath(scratchDir);
  }

  create(): BlobId {
    this.blobs.set(++this.lastId, { sizeBytes: 0, memory: NO_BYTES, path: undefined, shared: false, exposed: false });
    return this.lastId;
  }

  /** The kernel does the copying, and shares blocks where the file system can. */
  createFromFile(hostPath: string, sizeBytes: number): BlobId {
    const path = this.copyOf(hostPath, sizeBytes);
    this.blobs.set(++this.lastId, { sizeBytes, memory: undefined, path, shared: false, exposed: false });
    return this.lastId;
  }

  read(id: BlobId, offset: number, lengthBytes: number): Uint8Array {
    const { memory, path } = this.blobs.get(id)!;
    return memory ? memory.subarray(offset, offset + lengthBytes) : this.files.read(path!, offset, lengthBytes);
  }

  write(id: BlobId, offset: number, bytes: Uint8Array): void {
    const blob = this.blobs.get(id)!;
    refuseChange(blob);
    const sizeBytes = Math.max(blob.sizeBytes, offset + bytes.length);
    this.prepare(blob, sizeBytes);
    if (blob.memory) blob.memory.set(bytes, offset);
    else this.files.write(blob.path!, offset, bytes);
    blob.sizeBytes = sizeBytes;
  }

  resize(id: BlobId, sizeBytes: number): void {
    const blob = this.blobs.get(id)!;
    if (sizeBytes === blob.sizeBytes) return;
    refuseChange(blob);
    this.prepare(blob, sizeBytes);
    if (blob.memory) blob.memory.fill(0, sizeBytes, blob.sizeBytes);
    else ftruncateSync(this.files.fd(blob.path!), sizeBytes);
    blob.sizeBytes = sizeBytes;
  }

  delete(id: BlobId): void {
    const { memory, path } = this.blobs.get(id)!;
    this.blobs.delete(id);
    if (memory) this.memoryBytes -= memory.length;
    else this.removeFile(path!);
  }

  expose(id: BlobId, isShared: boolean): string {
    const blob = this.blobs.get(id)!;
    if (isShared) refuseChange(blob);
    if (blob.memory) this.spill(blob);
    else this.prepare(blob, blob.sizeBytes);
    blob.exposed = true;
    return blob.path!;
  }

  /** The host shows a path with its symlinks resolved, so only the last names can be compared. */
  blobAt(hostPath: string): BlobId | undefined {
    const ending = hostPath.split('/').slice(-3).join('/');
    for (const [id, { exposed, path }] of this.blobs) if (exposed && path?.endsWith(`/${ending}`)) return id;
    return undefined;
  }

  /** Makes a new, private file with the blob's bytes. A link saves copying, but only suits a file that nobody edits. */
  saveAs(id: BlobId, hostPath: string, how: 'link' | 'copy'): void {
    const blob = this.blobs.get(id)!;
    if (blob.memory) spendHostSpace(hostPath, blob.sizeBytes);
    const bytes = blob.memory?.subarray(0, blob.sizeBytes);
    if (bytes) return writeFileSync(fsPath(hostPath), bytes, { flag: 'wx', mode: 0o600 });
    if (how === 'copy' || blob.shared || !this.share(blob, hostPath)) this.copySparsely(blob, hostPath);
  }

  fork(scratchDir: string, mapped: MappedBlobs): BlobStore {
    const copy = new BlobStore(scratchDir);
    copy.lastId = this.lastId;
    copy.memoryBytes = this.memoryBytes;
    for (const [id, blob] of this.blobs) {
      blob.pinnedBy ??= mapped.private.get(id);
      blob.exposed &&= mapped.shared.has(id);
      const path = blob.memory ? undefined : copy.newPath();
      if (path === undefined) blob.shared = true;
      else if (!this.share(blob, path)) this.copySparsely(blob, path);
      copy.blobs.set(id, { ...blob, path });
    }
    return copy;
  }

  dispose(): void {
    this.files.closeAll();
    this.blobs.clear();
    if (this.lastFileNumber > 0) rmSync(fromBytePath(this.folder), { recursive: true, force: true });
  }

  /** Makes the blob this store's own, with room for this size. */
  private prepare(blob: Blob, sizeBytes: number): void {
    const { memory } = blob;
    if (!memory) {
      if (!blob.shared) return;
      const path = this.newPath();
      this.copySparsely(blob, path);
      this.removeFile(blob.path!);
      blob.path = path;
    } else if (blob.shared || sizeBytes > memory.length) {
      const capacityBytes = sizeBytes > memory.length ? Math.max(sizeBytes, memory.length * 2) : memory.length;
      const totalBytes = this.memoryBytes + capacityBytes - memory.length;
      if (capacityBytes > LARGEST_IN_MEMORY_BYTES || totalBytes > MEMORY_BUDGET_BYTES) return this.spill(blob);
      blob.memory = new Uint8Array(capacityBytes);
      blob.memory.set(memory);
      this.memoryBytes = totalBytes;
    }
    blob.shared = false;
  }

  private spill(blob: Blob): void {
    blob.path = this.newPath();
    this.files.write(blob.path, 0, blob.memory!.subarray(0, blob.sizeBytes));
    this.memoryBytes -= blob.memory!.length;
    blob.memory = undefined;
    blob.shared = false;
  }

  /** Gives the blob's file a second name, if it can be replaced when it next changes. */
  private share(blob: Blob, path: string): boolean {
    if (blob.exposed) return false;
    try {
      linkSync(fsPath(blob.path!), fsPath(path));
    } catch {
      return false;
    }
    return (blob.shared = true);
  }

  /** A plain copy would fill in the holes, which a guest can make as large as it likes. */
  private copySparsely(blob: Blob, path: string): void {
    ftruncateSync(this.files.fd(path), blob.sizeBytes);
    spendHostSpace(path, fstatSync(this.files.fd(blob.path!)).blocks * 512);
    const errno = addon().copyExtents(...this.files.pair(blob.path!, path));
    this.files.close(path);
    if (errno !== 0) {
      throw Object.assign(new Error(`cannot copy to ${path}`), {
        code: getSystemErrorName(-errno),
        syscall: 'sendfile',
      });
    }
  }

  private copyOf(hostPath: string, sizeBytes: number): string {
    const path = this.newPath();
    spendHostSpace(path, sizeBytes);
    copyFileSync(fsPath(hostPath), fsPath(path), constants.COPYFILE_FICLONE);
    chmodSync(fsPath(path), 0o700);
    return path;
  }

  private newPath(): string {
    if (this.lastFileNumber === 0) makeScratch(fromBytePath(this.folder));
    return `${this.folder}/${++this.lastFileNumber}`;
  }

  private removeFile(path: string): void {
    this.files.close(path);
    unlinkSync(fsPath(path));
  }
}
