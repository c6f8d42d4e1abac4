// Folders for the bytes that guests write.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root: string | undefined;

/** One for each user, and for each pid namespace, since the names inside it are pids. */
export function scratchRoot(): string {
  if (root) return root;
  root = join(tmpdir(), `weft-${process.getuid!()}-${readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`);
  mkdirSync(root, { recursive: true, mode: 0o700 });
  // A broker that was killed could not clean up after itself.
  for (const name of readdirSync(root)) {
    if (!existsSync(`/proc/${parseInt(name)}`)) rmSync(join(root, name), { recursive: true, force: true });
  }
  return root;
}

export function createScratch(): string {
  return mkdtempSync(join(scratchRoot(), `${process.pid}-`));
}
