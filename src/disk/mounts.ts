// Builds each node's file system as it is at time zero.
import { UsageError } from '../base/errors.ts';
import type { Clock } from '../clock/clock.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { createDevice, type Device } from './device.ts';
import { joinPath, lookup, setEntry } from './directory.ts';
import { createLayer } from './faults.ts';
import { type FileSystem, resolveOnHost } from './file-system.ts';
import { createInode, type Directory, type Inode } from './inode.ts';
import { fromBytePath, toBytePath } from './path-text.ts';
import type { Storage } from './storage.ts';

export const GUEST_HOME = '/home/weft';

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
      lastDateNs: 0n,
      powerCuts: 0,
      renames: 0,

      lastErrorNs: undefined,
      firedIds: new Set(),
    };
    for (const path of ['/proc', '/sys', '/dev']) mount(files, storage, path, createTop(machineDevice, path, 0o555));
    mount(files, storage, '/dev/shm', files.sharedMemory);
    for (const path of ['/tmp', '/var/tmp']) {
      provideDirectory(files, storage, resolveOnHost(storage, path)).mode = 0o1777;
    }
    provideDirectory(files, storage, resolveOnHost(storage, GUEST_HOME));
    for (const path of volumePaths) {
      const covered = provideDirectory(files, storage, path);
      if (covered === files.root) throw new UsageError('the root folder cannot be a volume');
      if (covered.device === volumeDevice) continue;
      if (!volumes.has(path)) volumes.set(path, createTop(volumeDevice, path, covered.mode, covered.origin));
      mount(files, storage, path, volumes.get(path)!);
    }
    return files;
  });
}

function createTop(device: Device, path: string, mode: number, origin?: string): Directory {
  return Object.assign(createInode(device, path, { type: 'directory', mode }), { origin, links: 1 });
}

/** Makes what is missing of the path, as if the host had always had it. */
function provideDirectory(files: FileSystem, storage: Storage, path: string): Directory {
  let directory = files.root;
  let reached = '/';
  for (const name of path.split('/').filter(Boolean)) {
    reached = joinPath(reached, name);
    const existing = lookup(storage, directory, name);
    const child: Inode = existing ?? createInode(directory.device, reached, { type: 'directory', mode: 0o755 });
    if (!existing) setEntry(directory, name, child);
    if (child.type !== 'directory') throw new UsageError(`${fromBytePath(reached)} is not a folder`);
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
