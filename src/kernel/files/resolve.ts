// Path resolution. Symlinks are followed here and never by the host, so no path can lead out of the overlay.
import { resolve as resolveText } from 'node:path';
import { EACCES, EBADF, ELOOP, ENAMETOOLONG, ENOENT, ENOTDIR } from '../../base/errno.ts';
import { MOST_SYMLINKS, placeOf } from '../../disk/file-system.ts';
import type { Directory, Inode, Place } from '../../disk/inode.ts';
import { type Call, fail } from '../call.ts';
import type { Description } from '../descriptors/description.ts';
import type { Synthetic, Viewer } from '../machine/tree.ts';
import { AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, NAME_MAX, PATH_MAX, X_OK } from './constants.ts';
import { currentDirectory } from './context.ts';
import { childOf } from './machine-files.ts';
import { pathOfDescription, placeOfFile } from './open-file.ts';
import { permits } from './permission.ts';

/** Where a path leads. The name is `.`, `..` or empty if the path did not end in one of its own. */
export interface Found extends Place {
  /** Absent if only the last name is missing, or if it leads to a description. */
  inode: Inode | undefined;
  trailingSlash: boolean;
  synthetic?: Synthetic;
  /** A pipe, socket or the like, reached through its descriptor. */
  description?: Description;
}

export interface Existing extends Found {
  inode: Inode;
}

/** When to follow a symlink at the end: `slash` only if a slash comes after it, `bare` only if none does. */
export type Follow = 'always' | 'slash' | 'bare' | 'never';

function foundAt(description: Description): Found {
  if (description.kind !== 'file') {
    return { parent: undefined, name: '', inode: undefined, trailingSlash: false, description };
  }
  const { parent, name } = placeOfFile(description);
  return { parent, name, inode: description.inode, trailingSlash: false };
}

/** Returns a negated errno instead of throwing, since module loading fails here all the time. */
export function resolvePath(viewer: Viewer, dirFd: number, path: string, follow: Follow): Found | number {
  if (path === '') return -ENOENT;
  if (path.length >= PATH_MAX) return -ENAMETOOLONG;
  const { process } = viewer;
  if (path[0] === '/' || dirFd === AT_FDCWD) return walk(viewer, process.files.cwd, path, follow);
  const start = process.slots[dirFd]?.description;
  if (!start) return -EBADF;
  return start.kind === 'file' && start.inode.type === 'directory' ? walk(viewer, start.inode, path, follow) : -ENOTDIR;
}

function walk(viewer: Viewer, start: Directory, path: string, follow: Follow): Found | number {
  const { files } = viewer.process.node;
  let directory = path[0] === '/' ? files.root : start;
  for (let at = skipSlashes(path, 0), linksLeft = MOST_SYMLINKS; ;) {
    if (at === path.length) return { parent: undefined, name: '', inode: directory, trailingSlash: true };
    const slash = path.indexOf('/', at);
    const end = slash < 0 ? path.length : slash;
    const name = path.slice(at, end);
    at = skipSlashes(path, end);
    const isLast = at === path.length;
    const trailingSlash = slash >= 0;
    if (!permits(viewer, directory, X_OK)) return -EACCES;
    if (name.length > NAME_MAX) return -ENAMETOOLONG;

    if (name === '.' || name === '..') {
      if (name === '..') directory = placeOf(files, directory).parent ?? directory;
      if (isLast) return { parent: undefined, name, inode: directory, trailingSlash };
      continue;
    }
    const child = childOf(viewer, directory, name);
    let found: Found = { parent: directory, name, inode: child.inode, trailingSlash, synthetic: child.synthetic };
    if (isLast && (follow === 'never' || (follow === 'bare' && trailingSlash))) return found;
    if (child.inode?.type === 'symlink' && (trailingSlash || follow !== 'slash')) {
      if (linksLeft-- === 0) return -ELOOP;
      if (child.synthetic?.type !== 'descriptor') {
        path = child.inode.target + path.slice(end);
        if (path[0] === '/') directory = files.root;
        at = skipSlashes(path, 0);
        continue;
      }
      found = foundAt(child.synthetic.description);
    }
    if (trailingSlash && (found.description ?? (found.inode && found.inode.type !== 'directory'))) return -ENOTDIR;
    if (isLast) return found;
    if (found.inode?.type !== 'directory') return -ENOENT;
    directory = found.inode;
  }
}

function skipSlashes(path: string, at: number): number {
  while (at < path.length && path[at] === '/') at++;
  return at;
}

/** Resolves as the `*at` calls do with AT_EMPTY_PATH and AT_SYMLINK_NOFOLLOW. */
export function resolveAt(viewer: Viewer, dirFd: number, path: string, flags: number): Found | number {
  if (path !== '' || !(flags & AT_EMPTY_PATH)) {
    return resolvePath(viewer, dirFd, path, flags & AT_SYMLINK_NOFOLLOW ? 'slash' : 'always');
  }
  if (dirFd === AT_FDCWD) return resolvePath(viewer, dirFd, '.', 'always');
  const description = viewer.process.slots[dirFd]?.description;
  return description ? foundAt(description) : -EBADF;
}

export function orFail<Result extends object>(result: Result | number): Result {
  return typeof result === 'number' ? fail(-result) : result;
}

export function exists(found: Found): found is Existing {
  return found.inode !== undefined;
}

function existing(result: Found | number): Existing {
  const found = orFail(result);
  return exists(found) ? found : fail(ENOENT);
}

/** The inode that a path leads to, and its place. */
export function existingAt(call: Call, dirFd: number, pathAddress: number, flags = 0): Existing {
  return existing(resolveAt(call, dirFd, call.loadString(pathAddress), flags));
}

/** Joins the text of the paths, and follows no symlink. */
export function absolutePath({ process }: Viewer, dirFd: number, path: string): string {
  if (path[0] === '/') return resolveText(path);
  const start = dirFd === AT_FDCWD ? undefined : process.slots[dirFd]?.description;
  return resolveText((start && pathOfDescription(start)) ?? currentDirectory(process), path);
}
