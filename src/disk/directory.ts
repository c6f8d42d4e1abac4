// Directories as a lazy overlay: a host file gets its inode when a guest first looks at it.
import { createInode, type Directory, type Inode } from './inode.ts';
import type { Storage } from './storage.ts';

export function joinPath(directory: string, name: string): string {
  return directory === '/' ? `/${name}` : `${directory}/${name}`;
}

export function lookup(storage: Storage, directory: Directory, name: string): Inode | undefined {
  const known = directory.entries.get(name);
  if (known !== undefined || directory.origin === undefined) return known ?? undefined;
  const origin = joinPath(directory.origin, name);
  const entry = storage.inspect(origin);
  if (!entry) return undefined;
  const inode = createInode(directory.device, origin, entry, entry.modifiedNs);
  inode.origin = origin;
  setEntry(directory, name, inode);
  return inode;
}

/** Sorted, so that the host's order cannot leak into a run. */
export function listNames(storage: Storage, directory: Directory): string[] {
  const inherited = directory.origin === undefined ? [] : storage.list(directory.origin);
  const names = inherited.filter((name) => !directory.entries.has(name));
  for (const [name, inode] of directory.entries) if (inode) names.push(name);
  return names.sort();
}

/** Changes a name with no record of it. Guests' changes go through `names.ts`. */
export function setEntry(directory: Directory, name: string, inode: Inode | undefined): void {
  const replaced = directory.entries.get(name);
  directory.device.names += (inode ? 1 : 0) - (replaced ? 1 : 0);
  if (replaced) replaced.links--;
  if (inode) {
    directory.entries.set(name, inode);
    inode.links++;
    inode.parent = directory;
    inode.name = name;
  } else if (directory.origin === undefined) directory.entries.delete(name);
  else directory.entries.set(name, null);
}

/** The directory itself, then each one above it on its device. */
export function ancestry(directory: Directory): Directory[] {
  const chain = [directory];
  for (let above = directory.parent; above; above = above.parent) chain.push(above);
  return chain;
}
