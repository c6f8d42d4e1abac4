import { resolve } from 'node:path';
import { readWhole } from '../disk/bytes.ts';
import { followToInode, pathOf } from '../disk/file-system.ts';
import { fromBytePath, toBytePath } from '../disk/path-text.ts';
import { type Storage } from '../disk/storage.ts';
import type { Run } from '../run/run.ts';
import type { GuestNode } from '../world.ts';

export function isFileDamaged({ storage, state }: Run, { index, files }: GuestNode, path: string): boolean {
  const file = followToInode(storage, files, toBytePath(path));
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
  const file = followToInode(storage, files, toBytePath(resolve(spec.cwd, path)));
  return file?.type === 'file' ? readWhole(storage, file).toString() : undefined;
}
