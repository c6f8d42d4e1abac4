import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { CHUNK_BYTES } from '../../disk/storage.ts';
import { fsPath } from './fs-path.ts';
import { spendHostSpace } from './host-space.ts';

const MOST_OPEN = 64;

// Shared by all storages, which is safe because what a read returns is valid only until the next call.
const readBuffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** Keeps a few real files open, however many the guests use. */
export class OpenFiles {
  private readonly fds = new Map<string, number>();

  constructor(private readonly flags: number) {}

  fd(path: string): number {
    let fd = this.fds.get(path);
    if (fd === undefined) {
      if (this.fds.size === MOST_OPEN) this.close(this.fds.keys().next().value!);
      this.fds.set(path, (fd = openSync(fsPath(path), this.flags, 0o700)));
    }
    return fd;
  }

  /** Opening the second must not close the first. */
  pair(first: string, second: string): [number, number] {
    [first, second].forEach((path) => this.close(path));
    return [this.fd(first), this.fd(second)];
  }

  read(path: string, offset: number, lengthBytes: number): Buffer {
    const bytes = lengthBytes <= CHUNK_BYTES ? readBuffer.subarray(0, lengthBytes) : Buffer.allocUnsafe(lengthBytes);
    return this.readInto(path, offset, bytes);
  }

  /** Bytes past the real end read as zeros. */
  readInto(path: string, offset: number, bytes: Buffer): Buffer {
    const fd = this.fd(path);
    const lengthBytes = bytes.length;
    for (let filled = 0; filled < lengthBytes;) {
      const countBytes = readSync(fd, bytes, filled, lengthBytes - filled, offset + filled);
      if (countBytes === 0) return bytes.fill(0, filled);
      filled += countBytes;
    }
    return bytes;
  }

  write(path: string, offset: number, bytes: Uint8Array): void {
    spendHostSpace(path, bytes.length);
    const fd = this.fd(path);
    for (let done = 0; done < bytes.length;) done += writeSync(fd, bytes, done, bytes.length - done, offset + done);
  }

  close(path: string): void {
    const fd = this.fds.get(path);
    if (fd !== undefined) closeSync(fd);
    this.fds.delete(path);
  }

  closeAll(): void {
    for (const path of this.fds.keys()) this.close(path);
  }
}
