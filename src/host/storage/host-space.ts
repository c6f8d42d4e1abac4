// A node's disk may be larger than what the host has left, and guests must never be what fills the host's.
import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { WeftError } from '../../base/errors.ts';
import { fromBytePath } from '../../disk/path-text.ts';
import { fsPath } from './fs-path.ts';

const BETWEEN_LOOKS_BYTES = 32 << 20;
const RESERVED_BYTES = 4 * BETWEEN_LOOKS_BYTES;
let sinceLookBytes = 0;

/** Call it before guests' bytes are written to a path on the host. */
export function spendHostSpace(path: string, lengthBytes: number): void {
  if ((sinceLookBytes += lengthBytes) < BETWEEN_LOOKS_BYTES) return;
  sinceLookBytes = 0;
  const { bavail, bsize } = statfsSync(fsPath(dirname(path)));
  if (bavail * bsize >= RESERVED_BYTES + lengthBytes) return;
  throw new WeftError(
    `what guests write would fill the host's disk at ${fromBytePath(dirname(path))}; free some space, or choose another disk with TMPDIR and --out`,
  );
}
