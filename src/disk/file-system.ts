// One node's view of all files: the host's, under a private layer, with a few other devices mounted in.
import { resolve } from 'node:path';
import { type Clock, wallNs } from '../clock/clock.ts';
import { earlier, later, MICROSECOND, MILLISECOND } from '../timeline/time.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Device } from './device.ts';
import { joinPath, lookup } from './directory.ts';
import type { FaultLayer } from './faults.ts';
import type { Directory, Inode, Place } from './inode.ts';
import type { Storage } from './storage.ts';

export const MOST_SYMLINKS = 40;

const TICK_NS = 4n * MILLISECOND;

export interface FileSystem {
  index: number;
  timeline: Timeline;
  clock: Clock;
  root: Directory;
  /** The node's working directory when it starts. */
  startFolder: string;
  /** /dev/shm. */
  sharedMemory: Directory;
  volumeDevice: Device;
  machineDevice: Device;
  /** Where the top of each other device is. A volume cannot know, since all nodes share its inodes. */
  mounts: Map<Place, Place>;
  layers: FaultLayer[];
  lastDateNs: bigint;
  powerCuts: number;
  /** Pairs the two halves of a rename for inotify. */
  renames: number;

  /** When a guest last saw an injected fault as EIO, ENOSPC or a short write, since the node started. */
  lastErrorNs: bigint | undefined;
  /** The windows whose faults hit something. */
  firedIds: Set<string>;
}

/** Linux dates files by its last tick, so a date may precede a clock read. Each is still later than the one before. */
export function timeOf(files: FileSystem): bigint {
  const { nowNs } = files.timeline;
  const exactNs = wallNs(files.clock, nowNs);
  const tickNs = later(exactNs - (nowNs % TICK_NS), 0n);
  const nextNs = files.lastDateNs + MICROSECOND;
  return (files.lastDateNs = nextNs > tickNs ? earlier(nextNs, exactNs) : tickNs);
}

export function placeOf(files: FileSystem, place: Place): Place {
  return place.parent ? place : (files.mounts.get(place) ?? place);
}

export function pathOf(files: FileSystem, place: Place): string {
  let path = '';
  for (let at = placeOf(files, place); at.parent; at = placeOf(files, at.parent)) path = `/${at.name}${path}`;
  return path || '/';
}

/** Follows the host's symlinks in an absolute path, whose end need not exist. */
export function resolveOnHost(storage: Storage, path: string, linksLeft = MOST_SYMLINKS): string {
  const names = path.split('/').filter(Boolean);
  let resolved = '/';
  for (const [index, name] of names.entries()) {
    const entry = storage.inspect(joinPath(resolved, name));
    if (entry?.type === 'symlink' && linksLeft > 0) {
      return resolveOnHost(storage, resolve(resolved, entry.target, ...names.slice(index + 1)), linksLeft - 1);
    }
    resolved = joinPath(resolved, name);
  }
  return resolved;
}

/** As `resolveOnHost`, in what a node sees. The kernel's own walk needs a living process. */
export function resolveOnNode(storage: Storage, root: Directory, path: string, linksLeft = MOST_SYMLINKS): string {
  const names = path.split('/').filter(Boolean);
  let inode: Inode | undefined = root;
  for (const [at, name] of names.entries()) {
    inode = inode?.type === 'directory' ? lookup(storage, inode, name) : undefined;
    if (inode?.type !== 'symlink' || linksLeft === 0) continue;
    const target = resolve('/', ...names.slice(0, at), inode.target, ...names.slice(at + 1));
    return resolveOnNode(storage, root, target, linksLeft - 1);
  }
  return `/${names.join('/')}`;
}

export function followToInode(storage: Storage, files: FileSystem, path: string): Inode | undefined {
  return findInode(storage, files, resolveOnNode(storage, files.root, path));
}

/** Follows no symlink. */
export function findInode(storage: Storage, files: FileSystem, path: string): Inode | undefined {
  let inode: Inode | undefined = files.root;
  for (const name of path.split('/').filter(Boolean)) {
    inode = inode?.type === 'directory' ? lookup(storage, inode, name) : undefined;
  }
  return inode;
}
