// Puts an image into the cache, from what `docker save` writes or from an OCI archive or layout.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { nodeCrypto } from '../../base/builtins.ts';
import { cacheFolder, DIGEST, folderOf, type Image, type ImageConfig, INDEX_FILE, isCached } from './cache.ts';
import { applyLayer, emptyFolder } from './layers.ts';
import { readTar } from './read-tar.ts';

interface Descriptor {
  digest: string;
  platform?: { os: string; architecture: string };
}
type OciDocument = { manifests?: Descriptor[]; config?: Descriptor; layers?: Descriptor[] };
/** Gives the host's path of a file of the archive, if it has that one. */
type Archive = (name: string) => string | undefined;

const readJson = <Value>(path: string) => JSON.parse(readFileSync(path, 'utf8')) as Value;

function numberedIn(folder: string) {
  let count = 0;
  mkdirSync(folder);
  return () => ({ number: ++count, path: join(folder, `${count}`) });
}

function openArchive(path: string, scratch: string): Archive {
  if (statSync(path).isDirectory()) {
    return (name) => [join(path, posix.resolve('/', name))].find((file) => statSync(file, { throwIfNoEntry: false }));
  }
  const entries = new Map(readTar(path, numberedIn(scratch)).map((entry) => [posix.resolve('/', entry.path), entry]));
  return (name) => {
    const entry = entries.get(posix.resolve('/', name));
    // Docker links to a layer that it has written before.
    const { file } = (entry?.linkpath ? entries.get(posix.resolve('/', name, '..', entry.linkpath)) : entry) ?? {};
    return file === undefined ? undefined : join(scratch, `${file}`);
  };
}

function needed(archive: Archive, name: string): string {
  const path = archive(name);
  if (path === undefined) throw new Error(`it lacks ${name}`);
  return path;
}

function partsOf(archive: Archive): { config: string; layers: string[] } {
  const docker = archive('manifest.json');
  const blobName = ({ digest }: Descriptor) => `blobs/${DIGEST.test(digest) ? digest.replace(':', '/') : 'a digest'}`;
  if (docker) {
    const [first, second] = readJson<{ Config: string; Layers: string[] }[]>(docker);
    if (!first || second) throw new Error('it must hold exactly one image');
    return { config: first.Config, layers: first.Layers };
  }
  let document = readJson<OciDocument>(needed(archive, 'index.json'));
  while (document.manifests) {
    const fitting = document.manifests.filter(({ platform }) => !platform || platform.architecture === 'amd64');
    if (fitting.length !== 1) throw new Error('it must hold exactly one image for amd64');
    document = readJson(needed(archive, blobName(fitting[0]!)));
  }
  return { config: blobName(document.config!), layers: document.layers!.map(blobName) };
}

/** `use` gets a folder that is gone afterwards. It is in the cache, since /tmp is often small. */
export function withScratch<Result>(use: (folder: string) => Result): Result {
  mkdirSync(cacheFolder(), { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(cacheFolder(), 'unpacking-'));
  try {
    return use(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Returns its digest: that of its configuration, which Docker shows as the image's id. */
export function unpack(path: string, scratch: string): string {
  const archive = openArchive(path, join(scratch, 'archive'));
  const parts = partsOf(archive);
  const text = readFileSync(needed(archive, parts.config));
  const digest = `sha256:${nodeCrypto().createHash('sha256').update(text).digest('hex')}`;
  if (isCached(digest)) return digest;
  const { architecture = 'amd64', config = {} } = JSON.parse(text.toString()) as {
    architecture?: string;
    config?: ImageConfig;
  };
  if (architecture !== 'amd64') throw new Error(`it is for ${architecture}, and Weft runs amd64`);
  const folder = join(scratch, 'image');
  const save = numberedIn(folder);
  const image: Image = { config, root: emptyFolder() };
  for (const layer of parts.layers) applyLayer(image.root, readTar(needed(archive, layer), save));
  writeFileSync(join(folder, INDEX_FILE), JSON.stringify(image));
  try {
    renameSync(folder, folderOf(digest));
  } catch (error) {
    // Another Weft may have been quicker.
    if (!isCached(digest)) throw error;
  }
  return digest;
}
