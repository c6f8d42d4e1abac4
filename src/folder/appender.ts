import { closeSync, openSync, writeFileSync } from 'node:fs';

const BUFFER_BYTES = 1 << 18;

/** Gathers small writes to a file, and stops at a limit so that no guest can fill the host's disk. */
export class Appender {
  private readonly fd: number;
  private pending: Uint8Array[] = [];
  private pendingBytes = 0;
  private totalBytes = 0;

  constructor(
    path: string,
    private readonly limitBytes = Infinity,
  ) {
    this.fd = openSync(path, 'w', 0o600);
  }

  /** Keeps the bytes until the next flush. Returns false once the limit is reached. */
  append(bytes: Uint8Array): boolean {
    if ((this.totalBytes += bytes.length) > this.limitBytes) return false;
    this.pending.push(bytes);
    if ((this.pendingBytes += bytes.length) > BUFFER_BYTES) this.flush();
    return true;
  }

  flush(): void {
    if (this.pendingBytes === 0) return;
    const bytes = Buffer.concat(this.pending);
    this.pending = [];
    this.pendingBytes = 0;
    writeFileSync(this.fd, bytes);
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.fd);
    }
  }
}
