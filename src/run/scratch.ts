// Folders for the bytes that guests write.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WeftError } from '../base/errors.ts';

let root: string | undefined;

function removeWhere(isGone: (pid: number) => boolean): void {
  for (const name of readdirSync(root!))
    if (isGone(parseInt(name))) rmSync(join(root!, name), { recursive: true, force: true });
}

/** One for each user, and for each pid namespace, since the names inside it are pids. */
export function scratchRoot(): string {
  if (root) return root;
  root = join(tmpdir(), `weft-${process.getuid!()}-${readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`);
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const status = lstatSync(root);
  if (!status.isDirectory() || status.uid !== process.getuid!()) {
    throw new WeftError(`${root} belongs to another user; remove it, or set TMPDIR to another folder`);
  }
  // A broker that was killed could not clean up after itself.
  removeWhere((pid) => !existsSync(`/proc/${pid}`));
  process.on('exit', () => removeWhere((pid) => pid === process.pid));
  return root;
}

export function createScratch(): string {
  return mkdtempSync(join(scratchRoot(), `${process.pid}-`));
}
