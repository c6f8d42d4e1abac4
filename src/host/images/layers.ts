// Lays an image's layers over each other, in memory.
import { posix } from 'node:path';
import { MOST_SYMLINKS } from '../../disk/file-system.ts';
import { toBytePath } from '../../disk/path-text.ts';
import { childIn, type ImageEntry } from './cache.ts';
import type { TarEntry } from './read-tar.ts';

const WHITEOUT = '.wh.';
const OPAQUE = '.wh..wh..opq';

const noEntries = () => Object.create(null) as Record<string, ImageEntry>;
export const emptyFolder = (): ImageEntry => ({
  type: 'directory',
  mode: 0o755,
  uid: 0,
  gid: 0,
  seconds: 0,
  entries: noEntries(),
});

/** Follows the image's own links, which cannot lead above its root, and makes what is missing. */
function folderAt(root: ImageEntry, path: string, linksLeft = MOST_SYMLINKS): ImageEntry {
  const names = path.split('/').filter(Boolean);
  let folder = root;
  for (const [at, name] of names.entries()) {
    const child = childIn(folder, name);
    if (child?.type === 'symlink' && linksLeft > 0) {
      const target = posix.resolve('/', ...names.slice(0, at), child.target!, ...names.slice(at + 1));
      return folderAt(root, target, linksLeft - 1);
    }
    folder = child?.type === 'directory' ? child : (folder.entries![name] = emptyFolder());
  }
  return folder;
}

function placeOf(root: ImageEntry, written: string) {
  const path = posix.resolve('/', toBytePath(written));
  return { folder: folderAt(root, posix.dirname(path)), name: posix.basename(path) };
}

function entryFor(root: ImageEntry, given: TarEntry, earlier: ImageEntry | undefined): ImageEntry | undefined {
  const { type, mode = 0o644, uid = 0, gid = 0, mtime, size, file, linkpath = '' } = given;
  const marks = { mode: mode & 0o7777, uid, gid, seconds: Math.floor(Number(mtime ?? 0) / 1000) };
  if (file !== undefined) return { ...marks, type: 'file', file, sizeBytes: size };
  if (type === 'Directory') return { ...marks, type: 'directory', entries: earlier?.entries ?? noEntries() };
  if (type === 'SymbolicLink') return { ...marks, type: 'symlink', target: toBytePath(linkpath) };
  if (type !== 'Link') return undefined;
  const { folder, name } = placeOf(root, linkpath);
  const linked = childIn(folder, name);
  return linked?.type === 'directory' ? undefined : linked;
}

/** Whiteouts hide only what lower layers have, wherever they stand in their own. Devices and FIFOs are left out. */
export function applyLayer(root: ImageEntry, entries: TarEntry[]): void {
  const isWhiteout = ({ path }: TarEntry) => posix.basename(path).startsWith(WHITEOUT);
  for (const { path } of entries.filter(isWhiteout)) {
    const { folder, name } = placeOf(root, path);
    if (name === OPAQUE) folder.entries = noEntries();
    else Reflect.deleteProperty(folder.entries!, name.slice(WHITEOUT.length));
  }
  for (const given of entries.filter((each) => !isWhiteout(each))) {
    const { folder, name } = placeOf(root, given.path);
    const entry = name === '' ? undefined : entryFor(root, given, childIn(folder, name));
    if (entry) folder.entries![name] = entry;
  }
}
