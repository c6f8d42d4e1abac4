// Makes folders on the host follow what nodes do to them. It changes only what is still as guests saw it, or as the
// same node left it, so neither the user's edit nor another node's file is ever replaced.
import {
  type BigIntStats,
  chmodSync,
  lchownSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { isDiskFull, isSystemError } from '../../base/errors.ts';
import { ancestorsOf, isInside } from '../../base/paths.ts';
import { blobOf, openBacking } from '../../disk/bytes.ts';
import { joinPath } from '../../disk/directory.ts';
import { type FileSystem, findInode, resolveOnHost } from '../../disk/file-system.ts';
import type { Inode } from '../../disk/inode.ts';
import { fromBytePath, toBytePath } from '../../disk/path-text.ts';
import type { Storage } from '../../disk/storage.ts';
import { MILLISECOND } from '../../timeline/time.ts';
import type { BlobStore } from './blob-store.ts';
import { writtenBelow } from './export.ts';
import { fsPath } from './fs-path.ts';
import { type Ownership, secondsForUtimes, shownMode, stampOf, statusOf } from './host-entry.ts';
import type { HostView } from './host-view.ts';

export interface Writer {
  name: string;
  files: FileSystem;
}

/** What was last done at a path. */
interface Copied {
  writer: Writer;
  /** Absent for a removal. */
  inode: Inode | undefined;
  version: string;
  stamp: string;
}

function versionOf(inode: Inode | undefined, { files }: Writer): string {
  if (inode?.type !== 'file') return inode ? `${inode.type} ${inode.mode}` : 'nothing';
  return `${inode.changedNs} ${inode.sizeBytes} ${files.powerCuts}`;
}

export class WriteThrough {
  private readonly copied = new Map<string, Copied>();
  /** Where unreadable files that guests moved are now, by their origin. */
  private readonly carried = new Map<string, string>();
  /** Host paths that hold the only copy of something that guests still have. */
  private irreplaceable = new Set<string>();
  private readonly startMs = Date.now();

  constructor(
    private readonly storage: Storage,
    private readonly blobs: BlobStore,
    private readonly view: HostView,
  ) {}

  /** Returns what it had to leave undone, for people. */
  follow(writer: Writer, folders: string[]): string[] {
    const { storage, view } = this;
    const tops = folders.map((folder) => resolveOnHost(storage, toBytePath(folder)));
    const isWanted = (path: string) => tops.some((top) => isInside(path, top));
    const everywhere = writtenBelow(storage, view, writer.files.root, '/');
    const unreadable = everywhere.filter(
      ({ isUnreadable, inode, path }) => isUnreadable && this.placeOf(inode) !== path,
    );
    this.irreplaceable = new Set(unreadable.map(({ inode }) => this.placeOf(inode)));

    const wanted = new Map(everywhere.flatMap(({ path, inode }) => (isWanted(path) ? [[path, inode] as const] : [])));
    const earlier = [...this.copied].flatMap(([path, last]) => (last.writer.files === writer.files ? path : []));
    const removed: string[] = [];
    for (const path of new Set([...tops.flatMap((top) => this.replacedBelow(writer, top)), ...earlier])) {
      const inode = findInode(storage, writer.files, path);
      if (inode) wanted.set(path, inode);
      else removed.push(path);
    }
    // Taken first, because one file may go where another came from.
    for (const [path, inode] of wanted) {
      const needsBytes = inode.origin !== path || (this.copied.get(path)?.inode !== inode && this.copied.has(path));
      if (inode.type === 'file' && needsBytes && openBacking(storage, inode)) blobOf(storage, inode);
    }

    const undone: string[] = [];
    const attempt = (path: string, change: () => string | void) => {
      const why = this.guarded(change);
      if (why) undone.push(`${fromBytePath(view.hostPath(path))} does not follow ${writer.name}, since ${why}`);
    };
    const moving = new Set(unreadable.map(({ path }) => path));
    for (const { path, inode } of unreadable.filter(({ path }) => isWanted(path))) {
      attempt(path, () => (isWanted(this.placeOf(inode)) ? this.carry(writer, inode, path) : 'it cannot be read'));
    }
    for (const path of removed.sort().reverse()) attempt(path, () => this.put(writer, path, undefined));
    const paths = [...wanted.keys()].filter((path) => !moving.has(path)).sort();
    for (const path of paths) attempt(path, () => this.put(writer, path, wanted.get(path)));
    return undone;
  }

  private placeOf({ origin }: Inode): string {
    return this.carried.get(origin!) ?? origin!;
  }

  /** The host's paths at or below this one where the node has nothing now, or something else. */
  private replacedBelow(writer: Writer, path: string): string[] {
    const entry = this.storage.inspect(path);
    const inode = findInode(this.storage, writer.files, path);
    const isKept = inode?.origin === path;
    if (entry?.type !== 'directory') return entry && !isKept ? [path] : [];
    const names = isKept && inode.type === 'directory' ? [...inode.entries.keys()] : this.storage.list(path);
    return [...(isKept ? [] : [path]), ...names.flatMap((name) => this.replacedBelow(writer, joinPath(path, name)))];
  }

  private guarded(change: () => string | void): string | void {
    try {
      return change();
    } catch (error) {
      if (!isSystemError(error) || isDiskFull(error)) throw error;
      return `the host refused it (${error.code})`;
    }
  }

  /** Makes the folders above a path, unless a symlink has come among them. */
  private hasSafeParent(path: string): boolean {
    const parent = dirname(this.view.hostPath(path));
    const existing = ancestorsOf(parent).find(statusOf) ?? '/';
    if (realpathSync.native(fsPath(existing), 'latin1') !== existing) return false;
    if (existing !== parent) mkdirSync(fsPath(parent), { recursive: true });
    return true;
  }

  private note(writer: Writer, path: string, inode: Inode | undefined): void {
    const stamp = stampOf(statusOf(this.view.hostPath(path)));
    this.copied.set(path, { writer, inode, version: versionOf(inode, writer), stamp });
  }

  /** What cannot be read can still be renamed. */
  private carry(writer: Writer, inode: Inode, path: string): string | void {
    const from = this.placeOf(inode);
    if (statusOf(this.view.hostPath(path)) || !this.hasSafeParent(path)) return 'something else is in its place';
    renameSync(fsPath(this.view.hostPath(from)), fsPath(this.view.hostPath(path)));
    this.carried.set(inode.origin!, path);
    this.irreplaceable.delete(from);
    this.note(writer, from, undefined);
    this.note(writer, path, inode);
  }

  private put(writer: Writer, path: string, inode: Inode | undefined): string | void {
    const last = this.copied.get(path);
    const isMapped = inode?.type === 'file' && inode.mappings !== undefined;
    const isShared = last?.writer.files === writer.files || last?.inode === inode || inode?.device.kind === 'volume';
    if (last && last.inode === inode && !isMapped && last.version === versionOf(inode, last.writer)) return;
    const hostPath = this.view.hostPath(path);
    const existing = statusOf(hostPath);
    if (!inode && !existing) return this.note(writer, path, undefined);
    if (inode?.type === 'directory' && existing?.isDirectory()) return this.putFolder(writer, path, inode);
    if (last && !isShared && last.inode?.device.kind !== 'volume') return `${last.writer.name} changed it too`;
    if (stampOf(existing) !== (last ?? this.view.sights.get(path) ?? { stamp: stampOf(undefined) }).stamp) {
      return 'it was changed here meanwhile';
    }
    if (this.irreplaceable.has(path)) return 'it cannot be read, and would be lost';
    if (!this.hasSafeParent(path)) return 'a folder above it has become a symlink';
    this.view.settle(path);
    if (existing?.isDirectory()) rmdirSync(fsPath(hostPath));
    else if (existing && (!inode || inode.type === 'directory')) unlinkSync(fsPath(hostPath));
    if (inode?.type === 'directory') mkdirSync(fsPath(hostPath), 0o700);
    if (inode?.type === 'directory' || (inode?.type === 'file' && inode.blob === undefined && inode.origin === path)) {
      this.setAttributes(inode, hostPath);
    } else if (inode) this.replace(inode, hostPath, existing);
    this.note(writer, path, inode);
  }

  private putFolder(writer: Writer, path: string, inode: Inode): void {
    const seen = this.storage.inspect(path);
    const isAsSeen = inode.origin === path && seen?.type === 'directory' && seen.mode === inode.mode;
    if (!isAsSeen || this.copied.has(path)) this.setAttributes(inode, this.view.hostPath(path));
    if (!isAsSeen) this.note(writer, path, inode);
  }

  private originStatus({ origin }: Inode): Ownership | undefined {
    return origin === undefined ? undefined : this.view.sights.get(origin)?.ownership;
  }

  private setAttributes(inode: Inode, hostPath: string): void {
    const original = this.originStatus(inode);
    // Guests see every host file as writable, which must not make it so.
    const mode = original && shownMode(original.mode) === inode.mode ? original.mode : inode.mode;
    // Weft must be able to fill a folder, and no guest can make a program that runs as its user.
    chmodSync(fsPath(hostPath), inode.type === 'directory' ? (mode & 0o7777) | 0o700 : mode & 0o777);
    // A date from the node's clock means nothing here, and may lie in the future.
    const isChosen = inode.modifiedNs !== inode.changedNs && inode.modifiedNs < BigInt(this.startMs) * MILLISECOND;
    if (inode.type !== 'file' || (!isChosen && inode.blob !== undefined)) return;
    const seconds = isChosen ? secondsForUtimes(inode.modifiedNs) : Date.now() / 1000;
    utimesSync(fsPath(hostPath), seconds, seconds);
  }

  /** The real file stays until its successor is whole. Its other hard links, which may lie anywhere, keep the old bytes. */
  private replace(inode: Inode, hostPath: string, existing: BigIntStats | undefined): void {
    const successor = `${dirname(hostPath)}/.weft-${process.pid}.new`;
    const owner = this.originStatus(inode) ?? existing;
    try {
      if (inode.type === 'symlink') symlinkSync(fsPath(inode.target), fsPath(successor));
      else if (inode.type === 'file') {
        this.blobs.saveAs(blobOf(this.storage, inode), successor, 'copy');
        this.setAttributes(inode, successor);
      } else return;
      if (owner && process.getuid!() === 0) lchownSync(fsPath(successor), Number(owner.uid), Number(owner.gid));
      renameSync(fsPath(successor), fsPath(hostPath));
    } finally {
      rmSync(fsPath(successor), { force: true });
    }
  }
}
