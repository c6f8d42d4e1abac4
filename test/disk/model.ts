// Drives the disk model directly, over a real storage, with no guest.
import { basename, dirname, join, resolve } from 'node:path';
import { createClock } from '../../src/clock/clock.ts';
import { readBytes } from '../../src/disk/bytes.ts';
import { closeFile, resizeFile, roomFor, writeFile } from '../../src/disk/content.ts';
import { listNames } from '../../src/disk/directory.ts';
import { findInode } from '../../src/disk/file-system.ts';
import { createFileSystems } from '../../src/disk/mounts.ts';
import { addName, makeInode, moveName, removeName } from '../../src/disk/names.ts';
import { powerCut } from '../../src/disk/power-cut.ts';
import { syncInode } from '../../src/disk/sync.ts';
import { writeBack } from '../../src/disk/writeback.ts';
import { createStorage } from '../../src/host/storage/index.ts';
import { createTimeline, nextEventNs, takeNextEvent } from '../../src/timeline/timeline.ts';
import { temporaryFolder } from '../support/folders.ts';
import { oneTo } from '../support/size.ts';

const emptyFolder = temporaryFolder();

/** Nodes that share one timeline and one storage. Paths given to them are relative to `folder`. */
export function createDisks({
  seed = 1,
  folder = emptyFolder,
  count = 1,
  volumes = [],
  storage: options = {},
  ...disk
} = {}) {
  const timeline = createTimeline(BigInt(seed));
  const storage = createStorage({ scratchDir: temporaryFolder(), hiddenPaths: [], ...options });
  const nodes = Array.from({ length: count }, () => ({ cwd: folder, disk: { model: 'posix', ...disk } }));
  const scenario = { nodes, volumes: volumes.map((path) => join(folder, path)) };
  const clocks = nodes.map(() => createClock(0n));
  return createFileSystems(scenario, timeline, clocks, storage).map((files) => drive(files, storage, folder));
}

export const createDisk = (options?) => createDisks(options)[0];

export function drive(files, storage, folder) {
  const place = (path) => ({
    parent: findInode(storage, files, dirname(resolve(folder, path))),
    name: basename(resolve(folder, path)),
  });
  const inode = (path) => findInode(storage, files, resolve(folder, path));
  const make = (path, shape) => {
    const made = makeInode(files, place(path), shape);
    addName(files, storage, place(path), made);
    return made;
  };
  return {
    files,
    storage,
    folder,
    inode,
    mkdir: (path) => make(path, { type: 'directory', mode: 0o755 }),
    symlink: (target, path) => make(path, { type: 'symlink', target }),
    link: (from, to) => addName(files, storage, place(to), inode(from)),
    remove: (path) => removeName(files, storage, place(path)),
    rename: (from, to) => moveName(files, storage, place(from), place(to)),
    list: (path = '.') => listNames(storage, inode(path)),
    truncate: (path, sizeBytes) => resizeFile(files, storage, inode(path), sizeBytes),
    sync: (...paths) => paths.map((path) => syncInode(files, storage, inode(path))).at(-1),
    syncData: (path) => syncInode(files, storage, inode(path), { dataOnly: true }),
    close: (path) => closeFile(storage, inode(path)),
    cut: () => powerCut(files, storage),
    /** Creates the file if need be, appends unless given an offset, and returns how much fitted. */
    write(path, text, offset?) {
      const file = inode(path) ?? make(path, { type: 'file', mode: 0o644, sizeBytes: 0 });
      const roomBytes = roomFor(files, file, offset ?? file.sizeBytes, text.length);
      if (roomBytes > 0) {
        writeFile(files, storage, file, offset ?? file.sizeBytes, Buffer.from(text.slice(0, roomBytes), 'latin1'));
      }
      return roomBytes;
    },
    read: (path) => inode(path) && contentOf(storage, inode(path)),
    wait(durationNs) {
      const untilNs = files.timeline.nowNs + durationNs;
      while (nextEventNs(files.timeline) <= untilNs) writeBack(storage, takeNextEvent(files.timeline).device);
      files.timeline.nowNs = untilNs;
    },
  };
}

export function contentOf(storage, file) {
  let text = '';
  while (text.length < file.sizeBytes) {
    text += Buffer.from(readBytes(storage, file, text.length, Infinity)).toString('latin1');
  }
  return text;
}

/** The distinct things that `observe` finds after `act` and a power cut, over many seeds. */
export function outcomes(options, act, observe) {
  const found = oneTo(150).map((seed) => {
    const disk = createDisk({ ...options, seed });
    act(disk);
    disk.cut();
    const outcome = observe(disk);
    disk.storage.dispose();
    return outcome;
  });
  return [...new Set(found)].sort();
}

/** Shortens runs of one character: "aaab" becomes "a:3 b:1", with 0 for a zero byte. */
export function runLengths(text) {
  return (
    text
      ?.match(/(.)\1*/gs)
      ?.map((run) => `${run[0].replace('\0', '0')}:${run.length}`)
      .join(' ') ?? text
  );
}
