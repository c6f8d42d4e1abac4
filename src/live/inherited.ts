// The descriptors above 2 that Weft was started with. They are the guest's, as they would be without Weft.
import { constants, fstatSync, read, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Inherited } from '../kernel/descriptors/console.ts';

const CHUNK_BYTES = 65536;

/** A shell's redirections go up to here. Above it lie its own descriptors, and those that a CI runner has leaked. */
const HIGHEST_REDIRECTED = 9;

/**
 * Those that the user can have meant for this command. Call it before opening anything: Node's own descriptors are
 * then no files, and it holds both ends of its pipes.
 */
export function inheritedDescriptors(command: string[]): Inherited[] {
  const isMeant = (fd: number) => fd <= HIGHEST_REDIRECTED || new RegExp(`(/fd/|&)${fd}\\b`).test(command.join(' '));
  const open = readdirSync('/proc/self/fd').flatMap((name) => {
    try {
      const flags = parseInt(/^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${name}`, 'utf8'))![1]!, 8);
      const isInput = (flags & (constants.O_WRONLY | constants.O_RDWR)) === 0;
      return { fd: Number(name), isInput, status: fstatSync(Number(name)) };
    } catch {
      // That was the listing's own.
      return [];
    }
  });
  const hasOtherEnd = (pipe: (typeof open)[number]) =>
    open.some(({ status, isInput }) => status.ino === pipe.status.ino && isInput !== pipe.isInput);
  return open
    .filter(
      (each) =>
        each.fd > 2 && isMeant(each.fd) && (each.status.isFile() || (each.status.isFIFO() && !hasOtherEnd(each))),
    )
    .map(({ fd, isInput }) => ({ fd, isInput }));
}

/** A whole piece, so that how the host happened to deliver it does not show. No bytes means the end. */
export async function readInherited(fd: number): Promise<Buffer> {
  const bytes = Buffer.alloc(CHUNK_BYTES);
  let sizeBytes = 0;
  for (let count = 1; count > 0 && sizeBytes < CHUNK_BYTES; sizeBytes += count) {
    count = (await promisify(read)(fd, bytes, sizeBytes, CHUNK_BYTES - sizeBytes, null)).bytesRead;
  }
  return bytes.subarray(0, sizeBytes);
}

/** Returns false if the reader has gone. */
export function writeInherited(fd: number, bytes: Uint8Array): boolean {
  try {
    writeFileSync(fd, bytes);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return false;
    throw error;
  }
}
