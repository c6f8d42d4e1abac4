import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { isDiskFull, isSystemError, UsageError } from '../base/errors.ts';
import { ancestorsOf } from '../base/paths.ts';
import { isWefts, MARK, MARK_NAME } from '../host/folder-mark.ts';
import { folderDateNs, secondsForUtimes } from '../host/storage/host-entry.ts';
import { clearRun } from './clear.ts';
import type { ResultFile } from './format.ts';
import { FILES, HUNT_FILES } from './layout.ts';

const DEFAULT_PARENT = '.weft';
/** Date, time, scenario, the pid that writes it, and a random end. */
const DEFAULT_NAME = /^\d{8}-\d{6}-.*-(\d+)-\w{6}$/;
const KEPT_RUNS = 20;

/** Guests see folders' dates, and where a run's own folder goes must not change that run or the next. */
function makeUnseen(folder: string): void {
  const parent = ancestorsOf(folder).find(existsSync) ?? '/';
  const before = statSync(parent, { bigint: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    if (parent !== folder) utimesSync(parent, before.atime, secondsForUtimes(folderDateNs(before)));
  } catch {
    // Only its owner may, and a folder of someone else's is one like /tmp, whose date guests are not shown.
  }
}

function claim(folder: string): void {
  makeUnseen(folder);
  writeFileSync(join(folder, MARK_NAME), MARK, { mode: 0o600 });
}

/** A failure is never removed, and nor is a folder that is still being written. */
function isDisposable(folder: string, ownerPid: string): boolean {
  const resultPath = join(folder, FILES.result);
  const result = existsSync(resultPath) ? (JSON.parse(readFileSync(resultPath, 'utf8')) as ResultFile) : undefined;
  const holdsFailure = [HUNT_FILES.failure, HUNT_FILES.unrepeatable].some((name) => existsSync(join(folder, name)));
  if (result?.verdict === 'failed' || holdsFailure || !isWefts(folder)) return false;
  return (result !== undefined && result.end !== 'incomplete') || !existsSync(`/proc/${ownerPid}`);
}

function prune(parent: string): void {
  const names = readdirSync(parent).filter((name) => DEFAULT_NAME.test(name));
  for (const name of names.sort().slice(0, -KEPT_RUNS)) {
    const folder = join(parent, name);
    try {
      if (isDisposable(folder, DEFAULT_NAME.exec(name)![1]!)) rmSync(folder, { recursive: true, force: true });
    } catch {
      // It is damaged, or another run is pruning it.
    }
  }
}

function createDefault(name: string): string {
  const parent = resolve(DEFAULT_PARENT);
  if (!existsSync(parent)) claim(parent);
  prune(parent);
  const stamp = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-');
  return mkdtempSync(join(parent, `${stamp}-${name.replace(/[^\w.-]+/g, '_').slice(0, 40)}-${process.pid}-`));
}

function emptyOut(folder: string, clear: (folder: string) => void): void {
  if (!statSync(folder).isDirectory()) throw new UsageError(`--out: ${folder} is a file; name a new or empty folder`);
  const names = readdirSync(folder);
  const foreign = isWefts(folder) ? undefined : names[0];
  if (foreign) {
    throw new UsageError(`--out: ${folder} holds ${foreign}, which is not Weft's; name a new or empty folder`);
  }
  if (existsSync(join(folder, FILES.manifest)) && existsSync(join(folder, '..', HUNT_FILES.summary))) {
    throw new UsageError(`--out: ${folder} is a failure that a hunt saved; name a new or empty folder`);
  }
  clear(folder);
}

/** For a folder that this command has chosen itself, and may write more than once. */
export function reclaimFolder(folder: string): string {
  if (existsSync(folder)) clearRun(folder);
  claim(folder);
  return folder;
}

/** `name`, or if an earlier hunt has left that, `name-2` and so on. */
export function unusedPath(folder: string, name: string, number = 1): string {
  const path = join(folder, number > 1 ? `${name}-${number}` : name);
  return lstatSync(path, { throwIfNoEntry: false }) ? unusedPath(folder, name, number + 1) : path;
}

/** A folder that only the user can read, and that git ignores. In one that Weft made before, its own files go. */
export function createFolder(out: string | undefined, name: string, clear = clearRun): string {
  try {
    const folder = out === undefined ? createDefault(name) : resolve(out);
    if (out !== undefined && existsSync(folder)) emptyOut(folder, clear);
    claim(folder);
    return folder;
  } catch (error) {
    if (!isSystemError(error) || isDiskFull(error)) throw error;
    throw new UsageError(`cannot create the run folder (${error.message}); choose another place with --out`);
  }
}
