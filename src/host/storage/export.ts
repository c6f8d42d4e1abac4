// Puts what a node wrote onto the host: into the run folder, or back where it belongs for `--write-through`.
// Every file is made anew below directories that were checked, so a symlink is never followed.
import {
  chmodSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { blobOf } from '../../disk/bytes.ts';
import { joinPath, listNames, lookup } from '../../disk/directory.ts';
import { type FileSystem, findDirectory, resolveOnHost } from '../../disk/file-system.ts';
import type { Directory, Inode } from '../../disk/inode.ts';
import { toBytePath } from '../../disk/path-text.ts';
import type { Storage } from '../../disk/storage.ts';
import type { BlobStore } from './blob-store.ts';
import { fsPath } from './fs-path.ts';
import type { HostView } from './host-view.ts';

/** Leaves room for the run folder's own path within Linux's 4096. */
const LONGEST_PATH_BYTES = 3072;

interface Written {
  path: string;
  inode: Inode;
}

/** All that differs from the host at or below `inode`, parents first. */
function writtenBelow(storage: Storage, inode: Inode, path: string): Written[] {
  if (inode.device.kind === 'memory' || inode.device.kind === 'machine' || path.length > LONGEST_PATH_BYTES) return [];
  const moved = inode.origin !== undefined && inode.origin !== path;
  if (inode.type === 'file' && (moved || inode.touched)) {
    if (inode.blob === undefined && inode.origin !== undefined && !storage.isReadable(inode.origin)) return [];
    // Taken now, because writing through may replace the origin.
    blobOf(storage, inode);
    return [{ path, inode }];
  }
  if (inode.type === 'symlink' && (moved || inode.touched)) return [{ path, inode }];
  if (inode.type !== 'directory') return [];
  const below = (moved ? listNames(storage, inode) : [...inode.entries.keys()]).flatMap((name) => {
    const child = lookup(storage, inode, name);
    return child ? writtenBelow(storage, child, joinPath(path, name)) : [];
  });
  const isNew = moved || (inode.touched && inode.origin === undefined);
  return isNew || below.length > 0 ? [{ path, inode }, ...below] : [];
}

function create(blobs: BlobStore, inode: Inode, hostPath: string): void {
  const path = fsPath(hostPath);
  if (inode.type === 'directory') mkdirSync(path);
  else if (inode.type === 'symlink') symlinkSync(fsPath(inode.target), path);
  else if (inode.type === 'file') {
    blobs.saveAs(inode.blob!, hostPath);
    chmodSync(path, (inode.mode & 0o777) | 0o600);
  }
}

/** The real file stays until its successor is whole. Its other hard links, which may lie anywhere, keep the old bytes. */
function replace(blobs: BlobStore, inode: Inode, hostPath: string, { uid, gid }: Stats): void {
  const successor = `${dirname(hostPath)}/.weft-${process.pid}.new`;
  try {
    create(blobs, inode, successor);
    if (process.getuid!() === 0) lchownSync(fsPath(successor), uid, gid);
    renameSync(fsPath(successor), fsPath(hostPath));
  } finally {
    rmSync(fsPath(successor), { force: true });
  }
}

function put(blobs: BlobStore, inode: Inode, hostPath: string): void {
  const existing = lstatSync(fsPath(hostPath), { throwIfNoEntry: false });
  if (existing?.isDirectory()) {
    if (inode.type === 'directory' || !removeIfEmpty(hostPath)) return;
  } else if (existing) {
    if (inode.type !== 'directory') return replace(blobs, inode, hostPath, existing);
    unlinkSync(fsPath(hostPath));
  }
  create(blobs, inode, hostPath);
}

function removeIfEmpty(hostPath: string): boolean {
  const isEmpty = readdirSync(fsPath(hostPath)).length === 0;
  if (isEmpty) rmdirSync(fsPath(hostPath));
  return isEmpty;
}

export function exportDisk(storage: Storage, blobs: BlobStore, files: FileSystem, dir: string): boolean {
  const written = writtenBelow(storage, files.root, '/');
  if (written.length > 0) mkdirSync(dir, { recursive: true });
  for (const { path, inode } of written.slice(1)) put(blobs, inode, toBytePath(dir) + path);
  return written.length > 0;
}

export function writeThrough(storage: Storage, blobs: BlobStore, view: HostView, files: FileSystem, dir: string): void {
  const top = resolveOnHost(storage, toBytePath(dir));
  const directory = findDirectory(storage, files, top);
  if (!directory) return;
  const written = writtenBelow(storage, directory, top);
  removeDeleted(storage, view, directory, top);
  if (written.length > 0) mkdirSync(fsPath(dirname(view.hostPath(top))), { recursive: true });
  for (const { path, inode } of written) put(blobs, inode, view.hostPath(path));
}

function removeDeleted(storage: Storage, view: HostView, directory: Directory, path: string): void {
  if (storage.inspect(path)?.type !== 'directory') return;
  for (const name of directory.origin === path ? directory.entries.keys() : storage.list(path)) {
    const child = lookup(storage, directory, name);
    const childPath = joinPath(path, name);
    if (child?.type === 'directory') removeDeleted(storage, view, child, childPath);
    else if (!child || storage.inspect(childPath)?.type === 'directory') removeVisible(storage, view, childPath);
  }
}

/** Removes only what guests could see, which spares run folders. */
function removeVisible(storage: Storage, view: HostView, path: string): void {
  const hostPath = view.hostPath(path);
  const existing = storage.inspect(path) && lstatSync(fsPath(hostPath), { throwIfNoEntry: false });
  if (!existing) return;
  if (!existing.isDirectory()) return unlinkSync(fsPath(hostPath));
  for (const name of storage.list(path)) removeVisible(storage, view, joinPath(path, name));
  removeIfEmpty(hostPath);
}
