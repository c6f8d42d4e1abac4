// What must be the same for a replay to give the same digest.
import { createHmac } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { xxh64 } from '@node-rs/xxhash';
import { packagePath } from '../../base/package-path.ts';
import { fromBytePath } from '../../disk/path-text.ts';
import { guestPathOf, type RootMap } from '../../host/root-map.ts';
import type { Fingerprint } from './format.ts';

const SAMPLE_BYTES = 1 << 18;
/** Larger files are programs and libraries, where a rebuild changes the size or both ends. */
const HASHED_WHOLE_BYTES = 16 << 20;
let scratch: Buffer | undefined;

const hashText = (bytes: Uint8Array | string) => xxh64(bytes).toString(16);

export function hashFile(path: string): string {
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

type Machine = Omit<Fingerprint, 'files'>;

export function machineFingerprint(): Machine {
  const cpu = readFileSync('/proc/cpuinfo', 'utf8').split('\n\n')[0]!;
  const lines = cpu.split('\n').filter((line) => /^(vendor_id|cpu family|model|flags)\s*:/.test(line));
  return { weft: readFileSync(packagePath('dist/build-id'), 'utf8'), cpu: hashText(lines.join()) };
}

export function takeFingerprint(hostPaths: string[], rootMap: RootMap | undefined): Fingerprint {
  const files = Object.fromEntries(hostPaths.map((path) => [guestPathOf(path, rootMap), hashFile(path)]));
  return { ...machineFingerprint(), files };
}

export function hashListings(listings: ReadonlyMap<string, string[]>): Record<string, string> {
  const hashes = [...listings].map(
    ([path, names]) => [fromBytePath(path), hashText(names.toSorted().join('/'))] as const,
  );
  return Object.fromEntries(hashes);
}

export function machineDifferences(here: Machine, other: Machine): string[] {
  return [
    ...(here.weft === other.weft ? [] : ['this is another build of Weft']),
    ...(here.cpu === other.cpu ? [] : ['this is another kind of CPU']),
  ];
}

export function hashSecret(salt: string, value: string): string {
  return createHmac('sha256', salt).update(value).digest('hex').slice(0, 16);
}
