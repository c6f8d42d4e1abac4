// The files that describe the machine. Nothing of the host's /proc, /sys or /dev shows.
import { dev } from './dev.ts';
import { etcEntries } from './etc.ts';
import { proc } from './proc.ts';
import { sys } from './sys.ts';
import { folder, type Synthetic, type Viewer } from './tree.ts';
import { programLinkedAt } from './user-path.ts';

const SYNTHETIC_ROOTS = /^\/(?:proc|sys|dev|etc)(?:\/|$)/;
const root = folder({ proc, sys, dev, etc: folder(etcEntries) });

function isImagesOwn({ process, world }: Viewer, name: string): boolean {
  const isZone = (name === 'localtime' || name === 'timezone') && world.timeZone === undefined;
  return process.node.spec.image !== undefined && (isZone || name === 'passwd' || name === 'group');
}

export function mayBeSynthetic(absolutePath: string): boolean {
  return SYNTHETIC_ROOTS.test(absolutePath);
}

/** Takes a path whose parent is already resolved. `undefined` leaves it to the disk. */
export function lookupSynthetic(viewer: Viewer, absolutePath: string): Synthetic | undefined {
  if (!mayBeSynthetic(absolutePath)) return undefined;
  const target = programLinkedAt(viewer, absolutePath);
  if (target !== undefined) return { type: 'symlink', target };
  const names = absolutePath.split('/').filter((name) => name !== '');
  if (names[0] === 'etc' && !Object.hasOwn(etcEntries, names[1] ?? '')) return undefined;
  if (names[0] === 'etc' && isImagesOwn(viewer, names[1]!)) return undefined;
  if (names[0] === 'dev' && names[1] === 'shm') return undefined;

  let found = root(viewer);
  for (const name of names) {
    if (found.type !== 'folder' || !Object.hasOwn(found.entries, name)) return { type: 'missing' };
    found = found.entries[name]!(viewer);
  }
  return found.type === 'folder' ? { type: 'directory', names: Object.keys(found.entries) } : found;
}
