// The host's files as guests may see them. Nothing here writes.
import { type BigIntStats, constants, fstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { WeftError } from '../../base/errors.ts';
import { isInside } from '../../base/paths.ts';
import { joinPath } from '../../disk/directory.ts';
import { fromBytePath, toBytePath } from '../../disk/path-text.ts';
import type { HostEntry, HostFile } from '../../disk/storage.ts';
import { isWefts } from '../folder-mark.ts';
import { hostPathOf, type RootMap } from '../root-map.ts';
import { fsPath } from './fs-path.ts';
import { HASHED_WHOLE_BYTES } from './hash.ts';
import { entryOf, type Ownership, ownershipOf, stampOf, statusOf } from './host-entry.ts';
import { OpenFiles } from './open-files.ts';

/** Weft's own runs, and what `npx` and `npm run` write each time that they start Weft. */
const LAUNCH_LITTER = /\/(\.weft|node-compile-cache|\.npm\/_logs|_logs\/[^/]*Z-debug-\d+\.log)$/;
const MOST_REMEMBERED = 200_000;
const KEPT_BUDGET_BYTES = 64 << 20;
const IMPLIED_DIRECTORY: HostEntry = { type: 'directory', mode: 0o755 };

export interface ViewOptions {
  /** Guests see neither these, nor any `.weft`. */
  hiddenPaths: string[];
  rootMap?: RootMap;
  /** For a replay: the dates that the recorded run saw, by path. */
  dates?: ReadonlyMap<string, bigint>;
}

/** What guests have been told about one path. */
export interface Sight {
  entry: HostEntry | undefined;
  stamp: string;
  ownership: Ownership | undefined;
  /** The whole file, as it was when it was first opened. */
  bytes?: Buffer;
  /** Later changes on the host stay out of the run. */
  isSettled: boolean;
  wasStatted: boolean;
  wasLoaded: boolean;
}

/** Resolves the symlinks in as much of the path as exists. */
function canonical(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return join(canonical(dirname(path)), basename(path));
  }
}

export class HostView {
  // The first answer stands for the whole run, so that all nodes see one host.
  readonly sights = new Map<string, Sight>();
  readonly listings = new Map<string, string[]>();
  /** Files that guests saw in two versions. */
  readonly changedMeanwhile = new Set<string>();
  private readonly hidden = new Set<string>();
  private readonly rootMap: RootMap | undefined;
  private readonly dates: ViewOptions['dates'];
  private keptBytes = 0;
  // Should a file become a FIFO or a symlink behind our back, opening it must neither block nor follow.
  private readonly files = new OpenFiles(constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);

  constructor({ hiddenPaths, rootMap, dates }: ViewOptions) {
    for (const path of hiddenPaths) this.hide(path);
    this.rootMap = rootMap && { guest: toBytePath(rootMap.guest), host: toBytePath(canonical(resolve(rootMap.host))) };
    this.dates = dates;
  }

  hide(path: string): void {
    this.hidden.add(toBytePath(canonical(resolve(path))));
  }

  hostPath(path: string): string {
    return hostPathOf(path, this.rootMap);
  }

  private sightOf(path: string): Sight {
    let sight = this.sights.get(path);
    if (sight) return sight;
    const hostPath = this.hostPath(path);
    const status = this.hidden.has(hostPath) || LAUNCH_LITTER.test(hostPath) ? undefined : statusOf(hostPath);
    let entry = status && entryOf(hostPath, status);
    if (entry?.type !== 'directory' && this.nameTowardsRoot(path) !== undefined) entry = { ...IMPLIED_DIRECTORY };
    if (entry && this.dates?.has(path)) entry.modifiedNs = this.dates.get(path);
    const stamp = stampOf(entry && status);
    const ownership = status && ownershipOf(status);
    sight = { entry, stamp, ownership, bytes: undefined, isSettled: false, wasStatted: false, wasLoaded: false };
    if (entry || this.sights.size < MOST_REMEMBERED) this.sights.set(path, sight);
    return sight;
  }

  inspect(path: string): HostEntry | undefined {
    return this.sightOf(path).entry;
  }

  private update(path: string, sight: Sight, status: BigIntStats | undefined): void {
    if (!status?.isFile() || stampOf(status) === sight.stamp) return;
    if (sight.wasStatted || sight.wasLoaded) this.changedMeanwhile.add(path);
    sight.entry = entryOf(this.hostPath(path), status);
    sight.stamp = stampOf(status);
  }

  stat(path: string): HostEntry | undefined {
    const sight = this.sightOf(path);
    if (sight.entry?.type === 'file' && !sight.isSettled) this.update(path, sight, statusOf(this.hostPath(path)));
    sight.wasStatted = true;
    return sight.entry;
  }

  open(path: string): HostFile | undefined {
    const sight = this.sightOf(path);
    if (sight.entry?.type !== 'file') return undefined;
    if (sight.isSettled) return sight.entry;
    const hostPath = this.hostPath(path);
    try {
      // An editor may have put another file in its place.
      this.files.close(hostPath);
      this.update(path, sight, fstatSync(this.files.fd(hostPath), { bigint: true }));
    } catch {
      return undefined;
    }
    const { sizeBytes } = sight.entry;
    if (sizeBytes <= HASHED_WHOLE_BYTES && this.keptBytes + sizeBytes <= KEPT_BUDGET_BYTES) {
      sight.bytes = this.files.readInto(hostPath, 0, Buffer.allocUnsafe(sizeBytes));
      sight.isSettled = true;
      this.keptBytes += sizeBytes;
      this.files.close(hostPath);
    }
    return sight.entry;
  }

  /** Call it before Weft itself changes the file, which no other node may notice. */
  settle(path: string): void {
    if (this.sights.has(path) && this.open(path)) this.sightOf(path).isSettled = true;
  }

  read(path: string, offset: number, lengthBytes: number, sizeBytes: number): Uint8Array {
    const { bytes, entry, stamp } = this.sightOf(path);
    const hostPath = this.expose(path);
    if (entry?.type === 'file' && entry.sizeBytes === sizeBytes) {
      if (bytes) return bytes.subarray(offset, offset + lengthBytes);
      const piece = this.files.read(hostPath, offset, lengthBytes);
      if (stampOf(fstatSync(this.files.fd(hostPath), { bigint: true })) === stamp) return piece;
    }
    throw new WeftError(`${fromBytePath(hostPath)} changed while a guest was reading it; run this again`);
  }

  expose(path: string): string {
    this.sightOf(path).wasLoaded = true;
    return this.hostPath(path);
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

  closeFiles(): void {
    this.files.closeAll();
  }

  /** The next name on the way down to a moved project, whose old ancestors may be gone. */
  private nameTowardsRoot(path: string): string | undefined {
    const guest = this.rootMap?.guest;
    if (guest === undefined || guest === path || !isInside(guest, path)) return undefined;
    return guest.slice(joinPath(path, '').length).split('/')[0];
  }

  private readNames(hostPath: string): string[] {
    try {
      return readdirSync(fsPath(hostPath), 'latin1');
    } catch {
      return [];
    }
  }
}
