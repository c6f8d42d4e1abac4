// What must be the same for a replay to give the same digest.
import { createHmac } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { xxh64 } from '@node-rs/xxhash';
import { packagePath } from '../../base/package-path.ts';
import type { Fingerprint } from './layout.ts';

const SAMPLE_BYTES = 1 << 18;
/** Larger files are programs and libraries, where a rebuild changes the size or both ends. */
const HASHED_WHOLE_BYTES = 16 << 20;
const NAMES_SHOWN = 5;
let scratch: Buffer | undefined;

const hashText = (bytes: Uint8Array | string) => xxh64(bytes).toString(16);

export function hashFile(path: string): string {
  let fd;
  try {
    fd = openSync(path, 'r');
    const [{ size }, bytes] = [fstatSync(fd), (scratch ??= Buffer.allocUnsafeSlow(HASHED_WHOLE_BYTES))];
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

export function machineFingerprint(): Omit<Fingerprint, 'files'> {
  const cpu = readFileSync('/proc/cpuinfo', 'utf8').split('\n\n')[0]!;
  const lines = cpu.split('\n').filter((line) => /^(vendor_id|cpu family|model|flags)\s*:/.test(line));
  return { weft: readFileSync(packagePath('dist/build-id'), 'utf8'), cpu: hashText(lines.join()) };
}

export function hashSecret(salt: string, value: string): string {
  return createHmac('sha256', salt).update(value).digest('hex').slice(0, 16);
}

/** A line that names what differs, or none. */
export function listed(what: string, names: string[]): string[] {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.length > 0 ? [`${what}: ${names.slice(0, NAMES_SHOWN).join(', ')}${more}`] : [];
}
