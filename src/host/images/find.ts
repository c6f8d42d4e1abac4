// Finds an image in an archive or in the local Docker or Podman, and unpacks it unless the cache has it.
import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { quote } from '../../base/quote.ts';
import { runTool } from '../../base/run-tool.ts';
import { toBytePath } from '../../disk/path-text.ts';
import { hashText } from '../storage/hash.ts';
import { stampOf, statusOf } from '../storage/host-entry.ts';
import { cacheFolder, isCached } from './cache.ts';
import { unpack, withScratch } from './unpack.ts';

const ENGINES = ['docker', 'podman'];

/** `key` changes whenever the source does, so that a second start need not read it. */
function unpackOnce(key: string, name: string, archiveIn: (scratch: string) => string): string {
  const note = join(cacheFolder(), `source-${hashText(key)}`);
  const known = existsSync(note) ? readFileSync(note, 'utf8') : '';
  if (isCached(known)) return known;
  try {
    const digest = withScratch((scratch) => unpack(archiveIn(scratch), scratch));
    writeFileSync(note, digest);
    return digest;
  } catch (error) {
    throw new UsageError(`cannot unpack the image ${name}: ${(error as Error).message}`);
  }
}

function fromEngine(engine: string, reference: string): string | undefined {
  const { status, stdout } = runTool([engine, 'image', 'inspect', '--format', '{{.Id}}', '--', reference]);
  if (status !== 0) return undefined;
  const id = stdout.trim();
  return unpackOnce(id, reference, (scratch) => {
    const archive = join(scratch, 'saved.tar');
    const saved = runTool([engine, 'save', '--output', archive, id]);
    if (saved.status !== 0) throw new Error(saved.stderr.trim());
    return archive;
  });
}

/** For a stored run, on a machine whose cache may lack its image. */
export function requireImage({ source, digest }: { source: string; digest?: string }): void {
  if (digest !== undefined && isCached(digest)) return;
  const found = findImage(source);
  if (found !== digest) {
    throw new UsageError(
      `the run had ${digest} as ${source}, which is ${found} now; load that image, or put the new digest into its schedule.json`,
    );
  }
}

/** `source` is an absolute path or a reference. Returns the digest. */
export function findImage(source: string, advice = `fetch it with: docker pull ${quote(source)}`): string {
  if (isAbsolute(source)) {
    if (!existsSync(source)) {
      throw new UsageError(`${source} does not exist; make it with: docker save -o ${quote(source)} IMAGE`);
    }
    const changing = statSync(source).isDirectory() ? join(source, 'index.json') : realpathSync(source);
    return unpackOnce(`${source} ${stampOf(statusOf(toBytePath(changing)))}`, source, () => source);
  }
  for (const engine of ENGINES) {
    const digest = fromEngine(engine, source);
    if (digest) return digest;
  }
  throw new UsageError(`neither Docker nor Podman has the image ${source} here; ${advice}`);
}
