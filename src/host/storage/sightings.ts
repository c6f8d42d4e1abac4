// All that guests learnt of the host, in a form that a later replay can compare with the host of its day.
import { dirname } from 'node:path';
import { fromBytePath, toBytePath } from '../../disk/path-text.ts';
import type { HostEntry } from '../../disk/storage.ts';
import { fsPath } from './fs-path.ts';
import { HASHED_WHOLE_BYTES, hashFile, hashText } from './hash.ts';
import { stampOf, statusOf } from './host-entry.ts';
import type { HostView } from './host-view.ts';

/** Of files that guests did not read, so that `du` need not cost a reading of the disk. */
const HASH_BUDGET_BYTES = 64 << 20;
const COST_OF_OPENING_BYTES = 4096;

/** A date, a size and a hash are there only if a guest was shown the first two. */
export interface SeenEntry {
  type: HostEntry['type'];
  mode?: number;
  target?: string;
  date_ns?: string;
  size?: number;
  hash?: string;
}

/** By the paths that guests used. */
export interface Sightings {
  /** The hash of each file that was read or mapped. */
  files: Record<string, string>;
  entries: Record<string, SeenEntry>;
  absent: string[];
  /** The hash of the names in each folder that was listed. */
  listings: Record<string, string>;
}

export interface HostChanges {
  /** With other bytes now. */
  edited: string[];
  /** Come, gone, or of another kind or mode. */
  probed: string[];
  listed: string[];
}

const hashNames = (names: readonly string[]) => hashText(names.toSorted().join('/'));

function hashOnHost(view: HostView, path: string): string {
  return hashFile(fsPath(view.hostPath(path)));
}

function outlineOf(entry: HostEntry): SeenEntry {
  return entry.type === 'symlink' ? { type: entry.type, target: entry.target } : { type: entry.type, mode: entry.mode };
}

export function sightingsOf(view: HostView): Sightings {
  const seen: Sightings = { files: {}, entries: {}, absent: [], listings: {} };
  let budgetBytes = HASH_BUDGET_BYTES;
  for (const [path, { entry, bytes, stamp, wasLoaded, wasStatted }] of view.sights) {
    const name = fromBytePath(path);
    if (!entry) seen.absent.push(name);
    // The listing's hash stands for the names that were only listed.
    if (!entry || (!wasLoaded && !wasStatted && view.listings.has(dirname(path)))) continue;
    const outline = (seen.entries[name] = outlineOf(entry));
    if (wasStatted) outline.date_ns = entry.modifiedNs?.toString();
    if (entry.type !== 'file') continue;
    const hash = () => {
      if (view.changedMeanwhile.has(path)) return 'changed';
      if (bytes) return hashText(bytes);
      return stampOf(statusOf(view.hostPath(path))) === stamp ? hashOnHost(view, path) : 'changed';
    };
    if (wasLoaded) seen.files[name] = hash();
    else if (wasStatted) {
      outline.size = entry.sizeBytes;
      budgetBytes -= Math.min(entry.sizeBytes, HASHED_WHOLE_BYTES) + COST_OF_OPENING_BYTES;
      if (budgetBytes > 0) outline.hash = hash();
    }
  }
  for (const [path, names] of view.listings) seen.listings[fromBytePath(path)] = hashNames(names);
  return seen;
}

export function changesOnHost(view: HostView, { files, entries, absent, listings }: Sightings): HostChanges {
  const inspect = (name: string) => view.inspect(toBytePath(name));
  const hasBytes = (name: string, hash: string | undefined) => hashOnHost(view, toBytePath(name)) === hash;
  const edited = new Set(Object.keys(files).filter((name) => !hasBytes(name, files[name])));
  const probed = absent.filter(inspect);
  for (const [name, seen] of Object.entries(entries)) {
    const entry = inspect(name);
    const { type, mode, target } = entry ? outlineOf(entry) : ({} as Partial<SeenEntry>);
    // A moved project's old ancestors are made up.
    const keepsMode = mode === seen.mode || type === 'directory';
    if (type !== seen.type || target !== seen.target || !keepsMode) probed.push(name);
    else if (entry?.type === 'file' && seen.size !== undefined) {
      const isUntouched = `${entry.modifiedNs}` === seen.date_ns && seen.hash !== 'changed';
      if (entry.sizeBytes !== seen.size || !(isUntouched || hasBytes(name, seen.hash))) edited.add(name);
    }
  }
  return {
    edited: [...edited],
    probed: probed.filter((name) => !edited.has(name)),
    listed: Object.keys(listings).filter((name) => hashNames(view.list(toBytePath(name))) !== listings[name]),
  };
}

export function datesIn({ entries }: Sightings): Map<string, bigint> {
  const dated = Object.entries(entries).filter(([, { date_ns }]) => date_ns !== undefined);
  return new Map(dated.map(([name, { date_ns }]) => [toBytePath(name), BigInt(date_ns!)]));
}
