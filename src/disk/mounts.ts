// Builds each node's file system as it is at time zero.
import { basename, dirname } from 'node:path';
import { ifDefined } from '../base/defined.ts';
import { UsageError } from '../base/errors.ts';
import type { Clock } from '../clock/clock.ts';
import type { Mount, Scenario } from '../spec/scenario.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { createDevice, type Device } from './device.ts';
import { joinPath, lookup, setEntry } from './directory.ts';
import { createLayer } from './faults.ts';
import { type FileSystem, resolveOnHost, resolveOnNode } from './file-system.ts';
import { createInode, type Directory, type Inode } from './inode.ts';
import { fromBytePath, toBytePath } from './path-text.ts';
import { IMAGE_PREFIX, type Storage } from './storage.ts';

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
  const shared = new Map<string, Directory>();
  return scenario.nodes.map(({ disk, cwd, image, mounts = [] }, index) => {
    const machineDevice = createDevice('machine', timeline);
    const files: FileSystem = {
      index,
      timeline,
      clock: clocks[index]!,
      root: createTop(
        createDevice('disk', timeline, disk.model),
        '/',
        0o755,
        image ? IMAGE_PREFIX + image.digest : '/',
      ),
      startFolder: '/',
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
    for (const path of ['/tmp', '/var/tmp']) provideDirectory(files, storage, path).mode = 0o1777;
    provideDirectory(files, storage, image ? '/etc' : GUEST_HOME);
    const volumes = volumePaths.map(fromBytePath).map((path) => ({ at: path, from: path, shared: path }));
    for (const each of [...volumes, ...mounts.toSorted((a, b) => a.at.length - b.at.length)]) {
      addMount(files, storage, each, shared);
    }
    if (image) provideDirectory(files, storage, toBytePath(cwd));
    files.startFolder = resolveOnNode(storage, files.root, toBytePath(cwd));
    return files;
  });
}

function addMount(
  files: FileSystem,
  storage: Storage,
  { at, from, text, shared }: Mount,
  tops: Map<string, Directory>,
) {
  const path = resolveOnNode(storage, files.root, toBytePath(at));
  if (path === '/') throw new UsageError('the root folder cannot be a volume');
  if (text !== undefined) return provideText(files, storage, path, Buffer.from(text));
  const source = ifDefined(from, (given) => resolveOnHost(storage, toBytePath(given)));
  const entry = ifDefined(source, (given) => storage.inspect(given));
  if (entry?.type === 'file') {
    const inode = createInode(files.root.device, path, entry, entry.modifiedNs);
    return place(files, storage, path, Object.assign(inode, { origin: source, isMounted: true }));
  }
  const covered = provideDirectory(files, storage, path);
  if (covered.device === files.volumeDevice && from === at) return;
  if (shared === undefined && source === undefined) return;
  const { mode, owner } = entry?.type === 'directory' ? entry : covered;
  const origin = source === undefined ? covered.origin : entry && source;
  const top = tops.get(shared ?? '') ?? createTop(shared ? files.volumeDevice : files.root.device, path, mode, origin);
  if (!shared) return place(files, storage, path, Object.assign(top, { links: 0 }));
  if (!tops.has(shared)) tops.set(shared, Object.assign(top, { owner }));
  mount(files, storage, path, top);
}

function place(files: FileSystem, storage: Storage, path: string, inode: Inode): void {
  setEntry(provideDirectory(files, storage, dirname(path)), basename(path), inode);
}

/** Gives a node a file that the host does not have. */
export function provideText(files: FileSystem, storage: Storage, path: string, text: Uint8Array): void {
  const inode = createInode(files.root.device, path, { type: 'file', mode: 0o644, sizeBytes: text.length });
  place(files, storage, resolveOnNode(storage, files.root, path), Object.assign(inode, { text }));
}

function createTop(device: Device, path: string, mode: number, origin?: string): Directory {
  return Object.assign(createInode(device, path, { type: 'directory', mode }), { origin, links: 1, isMounted: true });
}

/** Makes what is missing of the path, as if the host had always had it. */
function provideDirectory(files: FileSystem, storage: Storage, path: string): Directory {
  let directory = files.root;
  let reached = '/';
  for (const name of resolveOnNode(storage, files.root, path).split('/').filter(Boolean)) {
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
  const spot = { parent: provideDirectory(files, storage, path.slice(0, slash)), name: path.slice(slash + 1) };
  spot.parent.entries.set(spot.name, top);
  files.mounts.set(top, spot);
}
