// Finds what a node wrote, and puts it into the run folder. Every file is made anew, so a symlink is never followed.
import { accessSync, chmodSync, constants, mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { blobOf, openBacking } from '../../disk/bytes.ts';
import { joinPath, listNames, lookup } from '../../disk/directory.ts';
import type { FileSystem } from '../../disk/file-system.ts';
import type { Inode } from '../../disk/inode.ts';
import { toBytePath } from '../../disk/path-text.ts';
import type { Storage } from '../../disk/storage.ts';
import type { BlobStore } from './blob-store.ts';
import { fsPath } from './fs-path.ts';
import type { HostView } from './host-view.ts';

/** Leaves room for the run folder's own path within Linux's 4096. */
const LONGEST_PATH_BYTES = 3072;

export interface Written {
  path: string;
  inode: Inode;
  /** It was moved or marked, but the user may not read it, so there is nothing to copy. */
  isUnreadable: boolean;
  /** It has the origin that its place gives it. */
  isAtHome: boolean;
}

function isReadable(storage: Storage, view: HostView, inode: Inode): boolean {
  if (inode.type !== 'directory' || !inode.origin?.startsWith('/')) return openBacking(storage, inode);
  try {
    accessSync(fsPath(view.hostPath(inode.origin)), constants.R_OK | constants.X_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EACCES';
  }
}

/** All that differs from the host at or below `inode`, parents first. */
export function writtenBelow(storage: Storage, view: HostView, inode: Inode, path: string, home = path): Written[] {
  if (inode.device.kind === 'memory' || inode.device.kind === 'machine' || path.length > LONGEST_PATH_BYTES) return [];
  const due = inode.isMounted ? (inode.origin ?? home) : home;
  const moved = inode.origin !== undefined && inode.origin !== due;
  const differs = moved || inode.touched;
  const own = {
    path,
    inode,
    isAtHome: inode.origin === due,
    isUnreadable: differs && !isReadable(storage, view, inode),
  };
  if (inode.type !== 'directory') return differs && (inode.type === 'file' || inode.type === 'symlink') ? [own] : [];
  const below = (moved ? listNames(storage, inode) : [...inode.entries.keys()]).flatMap((name) => {
    const child = lookup(storage, inode, name);
    return child ? writtenBelow(storage, view, child, joinPath(path, name), joinPath(due, name)) : [];
  });
  return differs || below.length > 0 ? [own, ...below] : [];
}

export function exportDisk(
  storage: Storage,
  blobs: BlobStore,
  view: HostView,
  files: FileSystem,
  dir: string,
): boolean {
  const written = writtenBelow(storage, view, files.root, '/').slice(1);
  const isContent = ({ inode, isAtHome, isUnreadable }: Written) =>
    !isUnreadable && (inode.type !== 'directory' || !isAtHome);
  const content = written.filter(isContent);
  for (const { path, inode } of content) {
    const hostPath = toBytePath(dir) + path;
    mkdirSync(fsPath(inode.type === 'directory' ? hostPath : dirname(hostPath)), { recursive: true });
    if (inode.type === 'symlink') symlinkSync(fsPath(inode.target), fsPath(hostPath));
    if (inode.type !== 'file') continue;
    blobs.saveAs(blobOf(storage, inode), hostPath, 'link');
    chmodSync(fsPath(hostPath), (inode.mode & 0o777) | 0o600);
  }
  return content.length > 0;
}
