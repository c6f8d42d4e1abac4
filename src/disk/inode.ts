import { SECOND } from '../timeline/time.ts';
import type { InodeMarks } from '../world.ts';
import type { Device } from './device.ts';
import type { Extents } from './extents.ts';
import type { SavedPages } from './saved-pages.ts';
import type { BlobId, HostEntry, Owner } from './storage.ts';

/** The date, 2020-01-01, of what has none of its own: the machine's files, and folders that the host lacks. */
export const HOST_TIME_NS = 1_577_836_800n * SECOND;

/** A name in a directory. The root, and files that never had a name, have no parent. */
export interface Place {
  parent: Directory | undefined;
  name: string;
}

/** Its own place is the one that it was given last. */
export interface InodeBase extends Place, InodeMarks {
  device: Device;
  number: number;
  /** Permission bits only. */
  mode: number;
  /** Absent for what belongs to whoever looks, as the host's files do. */
  owner: Owner | undefined;
  /** Its origin is elsewhere than its parent's would have it, though no guest has moved it. */
  isMounted?: boolean;
  links: number;
  opens: number;
  /** How many uncommitted journal entries mention it. A power cut may bring it back while there are any. */
  journalled: number;
  /** The host path that it started from. */
  origin: string | undefined;
  /** Whether a guest made or changed it. */
  touched: boolean;
  accessedNs: bigint;
  modifiedNs: bigint;
  changedNs: bigint;
  bornNs: bigint;
  fateKey: number | undefined;
  /** Numbers the operations of each kind, for their fates. */
  sequences: number[] | undefined;
}

export interface RegularFile extends InodeBase {
  type: 'file';
  sizeBytes: number;
  /** Absent while the content is still the origin's, or empty. */
  blob: BlobId | undefined;
  /** The ranges that take up space. Absent while that is simply all of it. */
  extents: Extents | undefined;
  /** Its share of the device's `usedBytes`. */
  chargedBytes: number;
  /** Open descriptions through which it was mapped shared and writable. */
  mappings?: number;
  /** What the disk holds for pages that a failed fsync left clean in the cache. */
  dropped?: SavedPages;
  /** Counts those failures, each of which every open description gets to hear of. */
  failedWritebacks?: number;
  /** It may have holes or unwritten blocks, so that even an overwrite changes the inode. */
  isSparse?: boolean;
  /** It has been truncated to nothing since it was last closed. */
  wasEmptied?: boolean;
  /** An injected fault has made a write to it fail or fall short. */
  wasRefused?: boolean;
  /** The whole content of a machine file. */
  text?: Uint8Array;
}

export interface Directory extends InodeBase {
  type: 'directory';
  /** Names looked up or changed so far. `null` hides a name of the origin's. */
  entries: Map<string, Inode | null>;
  created: number;
}

export interface Symlink extends InodeBase {
  type: 'symlink';
  target: string;
}

export interface Special extends InodeBase {
  type: 'fifo' | 'socket' | 'device';
  /** The kernel's pipe or socket behind the name. */
  endpoint?: object;
  deviceNumber?: number;
}

export type Inode = RegularFile | Directory | Symlink | Special;
export type Shape = HostEntry | { type: Special['type']; mode: number };
export type InodeOf<S extends Shape> = Inode & { type: S['type'] };

/** A 52-bit hash. Numbers that come from names stay the same when unrelated files come and go. */
export function inodeNumber(identity: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 0x9e3779b9 | 0;
  for (let at = 0; at < identity.length; at++) {
    low = Math.imul(low ^ identity.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ low, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) || 1;
}

/** An inode with no name yet. */
export function createInode<S extends Shape>(device: Device, identity: string, shape: S, timeNs = HOST_TIME_NS) {
  const given: Shape = shape;
  const sizeBytes = given.type === 'file' ? given.sizeBytes : 0;
  // All types get all fields, since code that sees one object layout runs much faster.
  const inode = {
    type: given.type,
    device,
    number: inodeNumber(identity),
    mode: given.type === 'symlink' ? 0o777 : given.mode,
    owner: 'owner' in given ? given.owner : undefined,
    parent: undefined,
    name: '',
    links: 0,
    opens: 0,
    journalled: 0,
    origin: undefined,
    touched: false,
    accessedNs: timeNs,
    modifiedNs: timeNs,
    changedNs: timeNs,
    bornNs: timeNs,
    fateKey: undefined,
    sequences: undefined,
    sizeBytes,
    chargedBytes: sizeBytes,
    blob: undefined,
    extents: undefined,
    entries: given.type === 'directory' ? new Map() : undefined,
    created: 0,
    target: given.type === 'symlink' ? given.target : '',
  };
  return inode as InodeBase as InodeOf<S>;
}

export function markChanged(inode: Inode, timeNs: bigint): void {
  inode.touched = true;
  inode.changedNs = timeNs;
}

export function markModified(inode: Inode, timeNs: bigint): void {
  markChanged(inode, timeNs);
  inode.modifiedNs = timeNs;
}
