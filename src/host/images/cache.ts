// Where unpacked images are kept. Each is one index, and files that are named by number, so no name in an image
// ever becomes a path on the host.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.ts';

/** Names and targets have one character for each byte. */
export interface ImageEntry {
  type: 'file' | 'directory' | 'symlink';
  mode: number;
  uid: number;
  gid: number;
  seconds: number;
  /** The number of the file that has its bytes. */
  file?: number;
  sizeBytes?: number;
  target?: string;
  entries?: Record<string, ImageEntry>;
}

/** As the OCI image specification names them. */
export interface ImageConfig {
  Entrypoint?: string[] | null;
  Cmd?: string[] | null;
  Env?: string[] | null;
  WorkingDir?: string;
  User?: string;
  StopSignal?: string;
  Healthcheck?: { Test?: string[]; Interval?: number; StartPeriod?: number; StartInterval?: number } | null;
}

export interface Image {
  config: ImageConfig;
  root: ImageEntry;
}

export const DIGEST = /^sha256:[\da-f]{64}$/;
export const INDEX_FILE = 'index.json';

export const cacheFolder = () => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'weft', 'images');
export const folderOf = (digest: string) => join(cacheFolder(), digest.replace(':', '-'));
export const isCached = (digest: string) => DIGEST.test(digest) && existsSync(join(folderOf(digest), INDEX_FILE));
export const contentPath = (digest: string, { file }: ImageEntry) => join(folderOf(digest), `${file}`);

const loaded = new Map<string, Image>();

export function cachedImage(digest: string): Image {
  if (!loaded.has(digest)) {
    if (!isCached(digest)) throw new UsageError(`the image ${digest} is no longer in ${cacheFolder()}; run this again`);
    loaded.set(digest, JSON.parse(readFileSync(join(folderOf(digest), INDEX_FILE), 'utf8')) as Image);
  }
  return loaded.get(digest)!;
}

export function childIn(parent: ImageEntry | undefined, name: string): ImageEntry | undefined {
  return parent?.entries && Object.hasOwn(parent.entries, name) ? parent.entries[name] : undefined;
}

/** Follows no symlink. */
export function entryAt(root: ImageEntry, path: string): ImageEntry | undefined {
  return path
    .split('/')
    .filter(Boolean)
    .reduce(childIn, root as ImageEntry | undefined);
}
