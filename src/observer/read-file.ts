import { resolve } from 'node:path';
import { readBytes } from '../disk/bytes.ts';
import { lookup } from '../disk/directory.ts';
import { MOST_SYMLINKS, pathOf } from '../disk/file-system.ts';
import type { Inode } from '../disk/inode.ts';
import { fromBytePath, toBytePath } from '../disk/path-text.ts';
import { CHUNK_BYTES, type Storage } from '../disk/storage.ts';
import type { Run } from '../run/run.ts';
import type { GuestNode } from '../world.ts';

/** The kernel's own walk needs a living process, and the node may have none. */
function find(storage: Storage, root: Inode, path: string, linksLeft = MOST_SYMLINKS): Inode | undefined {
  const names = path.split('/').filter(Boolean);
  let inode: Inode | undefined = root;
  for (const [at, name] of names.entries()) {
    inode = inode?.type === 'directory' ? lookup(storage, inode, name) : undefined;
    if (inode?.type !== 'symlink' || linksLeft === 0) continue;
    return find(
      storage,
      root,
      resolve('/', ...names.slice(0, at), inode.target, ...names.slice(at + 1)),
      linksLeft - 1,
    );
  }
  return inode;
}

export function isFileDamaged({ storage, state }: Run, { index, files }: GuestNode, path: string): boolean {
  const file = find(storage, files.root, toBytePath(path));
  const ownPath = file ? fromBytePath(pathOf(files, file)) : path;
  const wasCut = state.powerCuts.some(
    ({ node, discarded }) =>
      node === index &&
      [...discarded.names, ...discarded.files.filter(({ lostBytes }) => lostBytes > 0)].some(
        (lost) => lost.path === ownPath,
      ),
  );
  return wasCut || (file?.type === 'file' && file.wasRefused === true);
}

/** A text file as the node sees it now. A relative path starts at its working directory. */
export function readNodeFile(storage: Storage, { files, spec }: GuestNode, path: string): string | undefined {
  const file = find(storage, files.root, toBytePath(resolve(spec.cwd, path)));
  if (file?.type !== 'file') return undefined;
  const bytes = Buffer.alloc(file.sizeBytes);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) bytes.set(readBytes(storage, file, at, CHUNK_BYTES), at);
  return bytes.toString();
}
