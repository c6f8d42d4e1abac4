import { closeSync, openSync, writeFileSync } from 'node:fs';
import type * as Tar from 'tar';
import { packagePath, requireFromPackage } from '../../base/package-path.ts';

export type TarEntry = Pick<Tar.ReadEntry, 'path' | 'type' | 'mode' | 'uid' | 'gid' | 'mtime' | 'size' | 'linkpath'> & {
  /** Which of the saved files has its bytes. */
  file?: number;
};

const HAS_BYTES = ['File', 'OldFile', 'ContiguousFile'];

/** Lists a tar file, which may be compressed, and saves the bytes of each regular file where `save` says. */
export function readTar(file: string, save: () => { number: number; path: string }): TarEntry[] {
  const tar = requireFromPackage(packagePath('dist/tar.cjs')) as typeof Tar;
  const entries: TarEntry[] = [];
  function onReadEntry(entry: Tar.ReadEntry): void {
    const { path, type, mode, uid, gid, mtime, size, linkpath } = entry;
    const saved = HAS_BYTES.includes(type) ? save() : undefined;
    entries.push({ path, type, mode, uid, gid, mtime, size, linkpath, file: saved?.number });
    if (!saved) return;
    const fd = openSync(saved.path, 'wx', 0o444);
    entry.on('data', (bytes) => writeFileSync(fd, bytes)).on('end', () => closeSync(fd));
  }
  // Builders write a layer that changes nothing as zeros alone.
  const onwarn = (_: string, message: string) => {
    if (entries.length > 0 || !message.includes('Unrecognized archive format')) throw new Error(message);
  };
  tar.list({ file, sync: true, onReadEntry, onwarn });
  return entries;
}
