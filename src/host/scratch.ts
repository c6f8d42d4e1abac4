// Folders for the bytes that guests write. Most runs fit in memory, so nothing is made until it is needed.
import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { childProcess } from '../base/builtins.ts';
import { WeftError } from '../base/errors.ts';

/** Waits for its input to end, as it does however the broker dies. */
const JANITOR = 'read _; rm -rf -- "$1"; rmdir -- "${1%/*}"';

let root: string | undefined;
let claimed = false;
let lastNumber = 0;

/** One for each user, and for each pid namespace, since the names inside it start with pids. */
export function scratchRoot(): string {
  return (root ??= join(tmpdir(), `weft-${process.getuid!()}-${readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`));
}

// The start time keeps a janitor away from the folder of a later broker with the same pid.
const ownFolder = () => join(scratchRoot(), `${process.pid}-${Math.round(performance.timeOrigin)}`);
const remove = (path: string) => rmSync(path, { recursive: true, force: true });

function release(): void {
  remove(ownFolder());
  try {
    rmdirSync(scratchRoot());
  } catch {
    // Another broker still uses it.
  }
}

function claim(): void {
  const janitor = childProcess().spawn('/bin/sh', ['-c', JANITOR, 'weft-janitor', ownFolder()], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.on('error', () => {}).unref();
  process.on('exit', release);

  // The root is judged only once it holds our folder, since until then anyone may remove it and make another.
  mkdirSync(ownFolder(), { recursive: true, mode: 0o700 });
  const status = lstatSync(scratchRoot());
  if (!status.isDirectory() || status.uid !== process.getuid!()) {
    throw new WeftError(`${root} belongs to another user; remove it, or set TMPDIR to another folder`);
  }
  // A broker and its janitor can be killed together.
  for (const name of readdirSync(scratchRoot())) {
    if (!existsSync(`/proc/${parseInt(name)}`)) remove(join(scratchRoot(), name));
  }
  claimed = true;
}

/** A path that no other run has. */
export function nameScratch(): string {
  return join(ownFolder(), `${++lastNumber}`);
}

/** Makes a folder at or below a path from `nameScratch`. */
export function makeScratch(folder: string): void {
  if (!claimed) claim();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}
