// Small images, written as `docker save` and OCI tools write them.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar';
import { findProgram } from './needs.ts';

export type Entry = HeaderData & { bytes?: string | Uint8Array };

const BLOCK_BYTES = 512;

export function tarOf(entries: Entry[]): Buffer {
  const blocks = entries.flatMap(({ bytes = '', ...given }) => {
    const body = Buffer.from(bytes);
    const type = given.path!.endsWith('/') ? 'Directory' : given.linkpath ? 'SymbolicLink' : 'File';
    const header = new Header({
      type,
      mode: 0o755,
      uid: 0,
      gid: 0,
      mtime: new Date(1e12),
      size: body.length,
      ...given,
    });
    header.encode();
    return [header.block!, body, Buffer.alloc(-body.length & (BLOCK_BYTES - 1))];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK_BYTES)]);
}

export function imageOf(layers: (Entry[] | Buffer)[], config: object, format: 'docker' | 'oci' = 'docker'): Buffer {
  const files: Entry[] = [];
  function add(bytes: string | Buffer) {
    const hash = createHash('sha256').update(bytes).digest('hex');
    files.push({ path: `blobs/sha256/${hash}`, bytes });
    return { digest: `sha256:${hash}`, path: `blobs/sha256/${hash}` };
  }
  const tars = layers.map((layer) => (Array.isArray(layer) ? tarOf(layer) : layer));
  const diff_ids = tars.map((tar) => `sha256:${createHash('sha256').update(tar).digest('hex')}`);
  const saved = tars.map((tar) => add(format === 'oci' ? gzipSync(tar) : tar));
  const described = add(
    JSON.stringify({ architecture: 'amd64', os: 'linux', config, rootfs: { type: 'layers', diff_ids } }),
  );
  const manifest = JSON.stringify({ config: described, layers: saved });
  const top =
    format === 'oci'
      ? { path: 'index.json', bytes: JSON.stringify({ manifests: [add(manifest)] }) }
      : {
          path: 'manifest.json',
          bytes: JSON.stringify([{ Config: described.path, Layers: saved.map(({ path }) => path) }]),
        };
  return tarOf([...files, top]);
}

const APPLETS = 'sh cat cp ls id stat su chown mkdir echo sleep httpd wget test touch env'.split(' ');

/** A static BusyBox, and a user `app`. */
export const busyboxLayer = (): Entry[] => [
  { path: 'bin/busybox', bytes: readFileSync(findProgram('busybox')!) },
  ...APPLETS.map((name) => ({ path: `bin/${name}`, linkpath: 'busybox' })),
  { path: 'etc/passwd', bytes: 'root:x:0:0::/root:/bin/sh\napp:x:70:71::/home/app:/bin/sh\n' },
  { path: 'etc/group', bytes: 'root:x:0:\napp:x:71:\nmail:x:8:app\n' },
];
