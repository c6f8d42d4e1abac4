// What a test needs from the host.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const POSTGRES_ROOT = '/usr/lib/postgresql';

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** The folder of `initdb` and `postgres`, which Debian keeps off the PATH. */
export function findPostgres(): string | undefined {
  const versions = existsSync(POSTGRES_ROOT) ? readdirSync(POSTGRES_ROOT) : [];
  return versions.map((version) => join(POSTGRES_ROOT, version, 'bin')).find((bin) => existsSync(`${bin}/postgres`));
}

/** WEFT_TEST_NODES lists their programs, as PATH lists folders. */
export const olderNodes = () => process.env.WEFT_TEST_NODES?.split(delimiter).filter(Boolean) ?? [];

/** Options for `t.test` that skip it when something is missing. With WEFT_TEST_NO_SKIP=1 that is a failure. */
export function needs(what: string, ...found: [] | [unknown]): { skip?: string } {
  if (found.length > 0 ? found[0] : findProgram(what)) return {};
  if (process.env.WEFT_TEST_NO_SKIP === '1') throw new Error(`a test needs ${what}, and WEFT_TEST_NO_SKIP is set`);
  return { skip: `needs ${what}` };
}

/** As `needs`, for a privilege. Nothing can install one, so its absence is never a failure. */
export function needsPrivilege(what: string, held: boolean): { skip?: string } {
  return held ? {} : { skip: `needs ${what}` };
}

/** Root can run a command through this to make it an ordinary user's. */
export const AS_NOBODY = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
