// The host's files as guests may see them. Nothing here writes.
import { constants, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { joinPath } from '../../disk/directory.ts';
import { fromBytePath, toBytePath } from '../../disk/path-text.ts';
import type { HostEntry } from '../../disk/storage.ts';
import { SECOND } from '../../timeline/time.ts';
import { isWefts } from '../folder-mark.ts';
import { hostPathOf, type RootMap } from '../root-map.ts';
import { fsPath } from './fs-path.ts';
import { OpenFiles } from './open-files.ts';

const RUNS_FOLDER = '.weft';
const MOST_REMEMBERED = 200_000;
const OWNER_MAY_WRITE = 0o200;
const IMPLIED_DIRECTORY: HostEntry = { type: 'directory', mode: 0o755 };

/** Resolves the symlinks in as much of the path as exists. */
function canonical(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return join(canonical(dirname(path)), basename(path));
  }
}

/**
 * Python's bytecode caches hold their source's date, in seconds. With any other, a guest would write the whole standard
 * library's caches anew, and a power cut would tear them.
 */
function shownDateNs(hostPath: string, { mtimeMs }: Stats): bigint | undefined {
  if (!hostPath.endsWith('.py')) return undefined;
  // The standard library links to its settings, which are cached beside the link.
  const isCached = isInside(hostPath, '/etc') || existsSync(fsPath(`${dirname(hostPath)}/__pycache__`));
  return isCached ? BigInt(Math.floor(mtimeMs / 1000)) * SECOND : undefined;
}

export class HostView {
  // The first answer stands for the whole run, so that all nodes see one host.
  private readonly entries = new Map<string, HostEntry | null>();
  readonly listings = new Map<string, string[]>();
  private readonly loaded = new Set<string>();
  private readonly hidden = new Set<string>();
  private readonly rootMap: RootMap | undefined;
  // Should a file become a FIFO or a symlink behind our back, opening it must neither block nor follow.
  private readonly files = new OpenFiles(constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);

  constructor(hiddenPaths: string[], rootMap: RootMap | undefined) {
    for (const path of hiddenPaths) this.hide(path);
    this.rootMap = rootMap && { guest: toBytePath(rootMap.guest), host: toBytePath(canonical(resolve(rootMap.host))) };
  }

  hide(path: string): void {
    this.hidden.add(toBytePath(canonical(resolve(path))));
  }

  hostPath(path: string): string {
    return hostPathOf(path, this.rootMap);
  }

  inspect(path: string): HostEntry | undefined {
    let entry = this.entries.get(path);
    if (entry === undefined) {
      entry = this.describe(this.hostPath(path));
      if (entry?.type !== 'directory' && this.nameTowardsRoot(path) !== undefined) entry = IMPLIED_DIRECTORY;
      if (this.entries.size < MOST_REMEMBERED) this.entries.set(path, entry);
    }
    return entry ?? undefined;
  }

  list(path: string): readonly string[] {
    let names = this.listings.get(path);
    if (!names) {
      const found = new Set(this.readNames(this.hostPath(path))).add(this.nameTowardsRoot(path) ?? '');
      names = [...found].filter((name) => name !== '' && this.isListed(joinPath(path, name)));
      this.listings.set(path, names);
    }
    return names;
  }

  /** The folder of an earlier run must not change the next one. A guest that names it can still read it. */
  private isListed(path: string): boolean {
    const entry = this.inspect(path);
    return entry !== undefined && !(entry.type === 'directory' && isWefts(fsPath(this.hostPath(path))));
  }

  isReadable(path: string): boolean {
    try {
      this.files.fd(this.hostPath(path));
      return true;
    } catch {
      return false;
    }
  }

  read(path: string, offset: number, lengthBytes: number): Uint8Array {
    return this.files.read(this.expose(path), offset, lengthBytes);
  }

  expose(path: string): string {
    const hostPath = this.hostPath(path);
    this.loaded.add(hostPath);
    return hostPath;
  }

  loadedFiles(): string[] {
    return [...this.loaded].map(fromBytePath).sort();
  }

  closeFiles(): void {
    this.files.closeAll();
  }

  /** The next name on the way down to a moved project, whose old ancestors may be gone. */
  private nameTowardsRoot(path: string): string | undefined {
    const guest = this.rootMap?.guest;
    if (guest === undefined || guest === path || !isInside(guest, path)) return undefined;
    return guest.slice(joinPath(path, '').length).split('/')[0];
  }

  private describe(hostPath: string): HostEntry | null {
    if (this.hidden.has(hostPath) || hostPath.endsWith(`/${RUNS_FOLDER}`)) return null;
    try {
      const stats = lstatSync(fsPath(hostPath), { throwIfNoEntry: false });
      if (!stats) return null;
      // Guests write only to their own copy, and what root could change natively they must be able to as well.
      const mode = (stats.mode & 0o7777) | OWNER_MAY_WRITE;
      if (stats.isFile()) {
        return { type: 'file', mode, sizeBytes: stats.size, modifiedNs: shownDateNs(hostPath, stats) };
      }
      if (stats.isDirectory()) return { type: 'directory', mode };
      return stats.isSymbolicLink() ? { type: 'symlink', target: readlinkSync(fsPath(hostPath), 'latin1') } : null;
    } catch {
      // What the user may not look at does not exist for guests.
      return null;
    }
  }

  private readNames(hostPath: string): string[] {
    try {
      return readdirSync(fsPath(hostPath), 'latin1');
    } catch {
      return [];
    }
  }
}
