import { join } from 'node:path';
import t from 'tap';
import { findPostgres, needs } from '../support/needs.ts';
import { repeats } from '../support/repeats.ts';
import { servicesFolder } from '../support/services.ts';
import { sized } from '../support/size.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const guests = join(servicesFolder(), 'guests');

async function clientPrints(t, server, port, script, expected) {
  const client = { name: 'client', program: process.execPath, args: [join(guests, script)], workload: true };
  const scenario = writeScenario({ nodes: [server, { ...client, start_after: [`${server.name}:${port}`] }] });
  const run = await repeats(t, sized(2, 10), (flags) => weftRun(scenario, { flags }));
  t.match(run.log('client'), expected);
}

t.test("BullMQ's delayed jobs and Redis's expiry share one clock", needs('redis-server'), (t) => {
  const redis = { name: 'redis', program: 'redis-server', args: ['--protected-mode', 'no'] };
  return clientPrints(t, redis, 6379, 'queue.js', 'doubled 2,4,6, lease null, save ok');
});

t.test('PostgreSQL is created, started and serves contending clients', needs('PostgreSQL', findPostgres()), (t) => {
  const db = { name: 'db', program: 'sh', args: [join(guests, 'postgres.sh'), findPostgres(), '0.0.0.0', '5432'] };
  return clientPrints(t, db, 5432, 'accounts.js', 'balance 190');
});
