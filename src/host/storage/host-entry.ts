// What the host has at a path, as guests are shown it.
import { type BigIntStats, lstatSync, readlinkSync } from 'node:fs';
import type { HostEntry } from '../../disk/storage.ts';
import { MICROSECOND, SECOND } from '../../timeline/time.ts';
import { fsPath } from './fs-path.ts';

const OWNER_MAY_WRITE = 0o200;
/** Sticky, and anyone may write: as /tmp is. */
const SHARED_FOLDER = 0o1002;

/** Undefined also for what the user may not look at. */
export function statusOf(hostPath: string): BigIntStats | undefined {
  try {
    return lstatSync(fsPath(hostPath), { throwIfNoEntry: false, bigint: true });
  } catch {
    return undefined;
  }
}

/** Changes when someone saves the file. What happens inside a folder does not count. */
export function stampOf(status: BigIntStats | undefined): string {
  if (!status) return 'nothing';
  return status.isDirectory() ? 'folder' : `${status.ino} ${status.size} ${status.mtimeNs}`;
}

/** In microseconds, since that is as exactly as Weft can put a date back after it has made a run folder there. */
export function folderDateNs({ mtimeNs }: BigIntStats): bigint {
  return mtimeNs - (mtimeNs % MICROSECOND);
}

/** Node takes seconds as a double, which is exact only for whole ones. Others aim at the middle of their microsecond. */
export function secondsForUtimes(dateNs: bigint): number {
  return (Number(dateNs / MICROSECOND) + (dateNs % SECOND === 0n ? 0 : 0.5)) / 1e6;
}

/** Guests write only to their own copy, and what root could change natively they must be able to as well. */
export function shownMode(mode: number): number {
  return (mode & 0o7777) | OWNER_MAY_WRITE;
}

/** As the host has them. Guests are shown others. */
export type Ownership = Record<'mode' | 'uid' | 'gid', number>;

export function ownershipOf({ mode, uid, gid }: BigIntStats): Ownership {
  return { mode: Number(mode), uid: Number(uid), gid: Number(gid) };
}

export function entryOf(hostPath: string, status: BigIntStats): HostEntry | undefined {
  const mode = shownMode(Number(status.mode));
  if (status.isFile()) return { type: 'file', mode, sizeBytes: Number(status.size), modifiedNs: status.mtimeNs };
  if (status.isDirectory()) {
    // Every program on the host changes the date of a shared folder.
    const isShared = (mode & SHARED_FOLDER) === SHARED_FOLDER;
    return { type: 'directory', mode, modifiedNs: isShared ? undefined : folderDateNs(status) };
  }
  if (!status.isSymbolicLink()) return undefined;
  return { type: 'symlink', target: readlinkSync(fsPath(hostPath), 'latin1'), modifiedNs: status.mtimeNs };
}
