// One node's view of all files: the host's, under a private layer, with a few other devices mounted in.
import { resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { type Clock, wallNs } from '../clock/clock.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { createDevice, type Device } from './device.ts';
import { joinPath, lookup, setEntry } from './directory.ts';
import type { Salts } from './fates.ts';
import { createLayer, type FaultLayer } from './faults.ts';
import { createInode, type Directory, type Inode, type Place } from './inode.ts';
import { fromBytePath, toBytePath } from './path-text.ts';
import type { Storage } from './storage.ts';

export { setDiskFaults } from './faults.ts';
export { type Discarded, powerCut } from './power-cut.ts';

export const MOST_SYMLINKS = 40;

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
  salts: Salts | undefined;
  powerCuts: number;
  /** Pairs the two halves of a rename for inotify. */
  renames: number;
  /** Injected faults that hit something. */
  faultsFired: number;
  /** Injected faults that a guest saw as EIO, ENOSPC or a short write. */
  errorsInjected: number;
  /** The windows whose faults hit something. */
  firedIds: Set<string>;
}

export function createFileSystems(
  scenario: Pick<Scenario, 'nodes' | 'volumes'>,
  timeline: Timeline,
  clocks: Clock[],
  storage: Storage,
): FileSystem[] {
  const volumeDevice = createDevice('volume', timeline);
  // Sorted, so that a volume inside another is reached through the outer one.
  const volumePaths = scenario.volumes.map((path) => resolveOnHost(storage, toBytePath(path))).sort();
  const volumes = new Map<string, Directory>();
  return scenario.nodes.map(({ disk, cwd }, index) => {
    const machineDevice = createDevice('machine', timeline);
    const files: FileSystem = {
      index,
      timeline,
      clock: clocks[index]!,
      root: createTop(createDevice('disk', timeline, disk.model), '/', 0o755, '/'),
      startFolder: resolveOnHost(storage, toBytePath(cwd)),
      sharedMemory: createTop(createDevice('memory', timeline), '/dev/shm', 0o1777),
      volumeDevice,
      machineDevice,
      mounts: new Map(),
      layers: [createLayer(undefined, disk, 0)],
      salts: undefined,
      powerCuts: 0,
      renames: 0,
      faultsFired: 0,
      errorsInjected: 0,
      firedIds: new Set(),
    };
    for (const path of ['/proc', '/sys', '/dev']) mount(files, storage, path, createTop(machineDevice, path, 0o555));
    mount(files, storage, '/dev/shm', files.sharedMemory);
    for (const path of ['/tmp', '/var/tmp'])
      provideDirectory(files, storage, resolveOnHost(storage, path)).mode = 0o1777;
    provideDirectory(files, storage, resolveOnHost(storage, '/home/weft'));
    for (const path of volumePaths) {
      const covered = provideDirectory(files, storage, path);
      if (covered === files.root) throw new UsageError('The root folder cannot be a volume.');
      if (covered.device === volumeDevice) continue;
      if (!volumes.has(path)) volumes.set(path, createTop(volumeDevice, path, covered.mode, covered.origin));
      mount(files, storage, path, volumes.get(path)!);
    }
    return files;
  });
}

/** The node's wall clock, for timestamps. */
export function timeOf(files: FileSystem): bigint {
  return wallNs(files.clock, files.timeline.nowNs);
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

/** Follows no symlink. */
export function findDirectory(storage: Storage, files: FileSystem, path: string): Directory | undefined {
  let directory = files.root;
  for (const name of path.split('/').filter(Boolean)) {
    const child = lookup(storage, directory, name);
    if (child?.type !== 'directory') return undefined;
    directory = child;
  }
  return directory;
}

function createTop(device: Device, path: string, mode: number, origin?: string): Directory {
  return Object.assign(createInode(device, path, { type: 'directory', mode }), { origin, links: 1 });
}

/** Makes what is missing of the path, as if the host had always had it. */
function provideDirectory(files: FileSystem, storage: Storage, path: string): Directory {
  let [directory, reached] = [files.root, '/'];
  for (const name of path.split('/').filter(Boolean)) {
    reached = joinPath(reached, name);
    const existing = lookup(storage, directory, name);
    const child: Inode = existing ?? createInode(directory.device, reached, { type: 'directory', mode: 0o755 });
    if (!existing) setEntry(directory, name, child);
    if (child.type !== 'directory') throw new UsageError(`${fromBytePath(reached)} is not a folder.`);
    directory = child;
  }
  return directory;
}

function mount(files: FileSystem, storage: Storage, path: string, top: Directory): void {
  const slash = path.lastIndexOf('/');
  const place = { parent: provideDirectory(files, storage, path.slice(0, slash)), name: path.slice(slash + 1) };
  place.parent.entries.set(place.name, top);
  files.mounts.set(top, place);
}
