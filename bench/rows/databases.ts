import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { runCommand, succeeded } from '../../test/support/command.ts';
import { temporaryFolder } from '../../test/support/folders.ts';
import { AS_NOBODY, findPostgres } from '../../test/support/needs.ts';
import { servicesEnvironment } from '../../test/support/services.ts';
import { compareCommand, comparePair, ONE_CORE } from '../compare.ts';
import { guest } from '../guest.ts';
import type { Row } from '../row.ts';

const REDIS = ['redis-server', '--protected-mode', 'no', '--save', ''];
// PostgreSQL refuses to run as root.
const NOT_AS_ROOT = process.getuid?.() === 0 ? AS_NOBODY : [];

/** Gives the command that serves a new cluster, whose creation is not part of the measurement. */
async function createCluster(): Promise<string[]> {
  const bin = findPostgres();
  if (bin === undefined) throw new Error('PostgreSQL is not installed');
  const cwd = temporaryFolder();
  chmodSync(cwd, 0o777);
  const script = `"$0" -D data -U postgres -A trust --no-locale --no-sync && echo 'host all all samenet trust' >>data/pg_hba.conf`;
  succeeded(await runCommand(['sh', '-c', script, join(bin, 'initdb')], { cwd, through: NOT_AS_ROOT }));
  return ['sh', '-c', 'exec "$@" 2>&1', 'sh', join(bin, 'postgres'), '-D', join(cwd, 'data'), '-k', ''];
}

export const databaseRows: Row[] = [
  {
    name: 'redis',
    work: (size) => `${size} Redis round trips`,
    smallSize: 10_000,
    target: 'at most 1.1x',
    async measure(count) {
      const { figure } = await comparePair({
        server: (host, port) => [...REDIS, '--bind', host, '--port', `${port}`],
        client: (host, port) => guest('redis-client.cjs', host, port, count),
        ready: /Ready to accept/,
        env: servicesEnvironment(),
        through: ONE_CORE,
      });
      return [figure];
    },
  },
  {
    name: 'postgres',
    work: (size) => `${size} PostgreSQL round trips`,
    smallSize: 5000,
    target: 'at most 1.1x',
    async measure(count) {
      const postgres = await createCluster();
      const { figure } = await comparePair({
        server: (host, port) => [...postgres, '-h', host, '-p', `${port}`],
        client: (host, port) => guest('postgres-client.cjs', host, port, count),
        env: servicesEnvironment(),
        through: ONE_CORE,
        serverThrough: NOT_AS_ROOT,
      });
      return [figure];
    },
  },
  {
    name: 'sqlite',
    work: (size) => `${size} SQLite commits`,
    smallSize: 1000,
    target: 'at most 1.2x',
    measure: (count) => compareCommand(guest('sqlite-commits.cjs', count), { env: servicesEnvironment() }),
  },
];
