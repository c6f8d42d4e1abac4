import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { xxh64 } from '@node-rs/xxhash';

const SAMPLE_BYTES = 1 << 18;
/** Larger files are programs and libraries, where a rebuild changes the size or both ends. */
export const HASHED_WHOLE_BYTES = 16 << 20;

let scratch: Buffer | undefined;

export const hashText = (bytes: Uint8Array | string) => xxh64(bytes).toString(16);

export function hashFile(path: string | Buffer): string {
  let fd;
  try {
    fd = openSync(path, 'r');
    const { size } = fstatSync(fd);
    const bytes = (scratch ??= Buffer.allocUnsafeSlow(HASHED_WHOLE_BYTES));
    if (size <= HASHED_WHOLE_BYTES) return hashText(bytes.subarray(0, readSync(fd, bytes, 0, size, 0)));
    readSync(fd, bytes, 0, SAMPLE_BYTES, 0);
    readSync(fd, bytes, SAMPLE_BYTES, SAMPLE_BYTES, size - SAMPLE_BYTES);
    return `${hashText(bytes.subarray(0, 2 * SAMPLE_BYTES))}+${size}`;
  } catch {
    return 'missing';
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
