/** Piped input is cut into pieces of this size, so that how the host happened to deliver it does not show. */
const CHUNK_BYTES = 65536;

/** The user's stdin, read only as far as guests want it. */
export class HostStdin {
  private chunks: Buffer[] = [];
  private sizeBytes = 0;
  private ended = false;
  lastArrivalMs = 0;

  constructor(changed: () => void) {
    const end = () => {
      this.ended = true;
      changed();
    };
    process.stdin.on('end', end).on('error', end);
    process.stdin.on('data', (bytes: Buffer) => {
      this.chunks.push(bytes);
      this.lastArrivalMs = performance.now();
      this.sizeBytes += bytes.length;
      if (this.sizeBytes >= CHUNK_BYTES) process.stdin.pause();
      changed();
    });
  }

  get hasWholeChunk(): boolean {
    return this.ended || this.sizeBytes >= CHUNK_BYTES;
  }

  get hasAnything(): boolean {
    return this.ended || this.sizeBytes > 0;
  }

  /** No bytes means the end. */
  take(): Buffer {
    const all = Buffer.concat(this.chunks);
    this.chunks = [all.subarray(CHUNK_BYTES)];
    this.sizeBytes = this.chunks[0]!.length;
    if (this.sizeBytes < CHUNK_BYTES) process.stdin.resume();
    return all.subarray(0, CHUNK_BYTES);
  }

  close(): void {
    if (process.stdin.isRaw) process.stdin.setRawMode(false);
    process.stdin.destroy();
  }
}
