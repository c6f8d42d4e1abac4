// Real servers, judged from what a workload records.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { packagePath } from '../../src/base/package-path.ts';
import { findPostgres, findProgram, needs } from '../support/needs.ts';
import { servicesFolder } from '../support/services.ts';
import { sized } from '../support/size.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const guests = join(servicesFolder(), 'guests');

/** The workload is in a project that has Weft installed. */
function scenarioWith(servers, script, args, ports, keys) {
  const client = { name: 'client', program: process.execPath, args: [script, ...args], workload: true };
  const nodes = [...servers, { ...client, start_after: ports }];
  const scenario = writeScenario({ nodes, ...keys }, { [script]: readFileSync(join(guests, script), 'utf8') });
  const modules = join(dirname(scenario), 'node_modules');
  mkdirSync(modules);
  symlinkSync(packagePath('.'), join(modules, 'weft'));
  for (const name of ['pg', 'ioredis']) symlinkSync(join(servicesFolder(), 'node_modules', name), join(modules, name));
  return scenario;
}

const RECIPES = packagePath('scenarios/servers');

for (const [level, promised, anomalies] of [
  ['READ COMMITTED', 'read-committed', ['G-single', 'G2']],
  ['REPEATABLE READ', 'snapshot-isolation', ['G2']],
  ['SERIALIZABLE', 'serializable', []],
]) {
  t.test(`PostgreSQL's ${level} shows just what it allows`, needs('PostgreSQL', findPostgres()), async (t) => {
    const [db] = parse(readFileSync(join(RECIPES, 'postgres.yaml'), 'utf8')).nodes;
    function judgeAs(isolation, known = []) {
      const keys = { checks: { history: { model: 'list-append', isolation }, known } };
      return weftRun(scenarioWith([db], 'list-append.mjs', [level], ['db:5432'], keys));
    }
    const known = anomalies.map((name) => ({ check: 'history', match: `^${name}:` }));
    const [kept, strongest] = await Promise.all([judgeAs(promised), judgeAs('serializable', known)]);
    t.equal(kept.result.verdict, 'passed', kept.stdout);
    t.equal(strongest.result.verdict, 'passed', strongest.stdout);
    t.strictSame((strongest.result.open ?? []).map(({ message }) => message.split(':')[0]).sort(), anomalies);
  });
}

t.test('Redis Sentinel loses acknowledged writes in a partition', needs('redis-server'), async (t) => {
  const names = ['n1', 'n2', 'n3'];
  const servers = names.map((name, at) => ({
    name,
    program: 'sh',
    args: [join(guests, 'sentinel.sh'), ...(at > 0 ? ['--replicaof', '10.10.0.1', '6379'] : [])],
  }));
  const ports = names.map((name) => `${name}:26379`);
  const run = (events) =>
    weftRun(scenarioWith(servers, 'sentinel-set.mjs', [], ports, { events, checks: { history: 'set' } }));
  const cut = { at: '11s', for: '5s', action: { type: 'activate_partition', spec: 'n1<>n2+n3' } };
  const [healthy, split] = await Promise.all([run([]), run([cut])]);
  t.equal(healthy.result.verdict, 'passed', healthy.stdout);
  t.match(split.result.reason, /lost: the last read lacks \d+ of \d+ acknowledged elements/);
});

const PROGRAMS = {
  postgres: findPostgres(),
  redis: findProgram('redis-server'),
  mariadb: findProgram('mariadbd'),
  mongodb: findProgram('mongod'),
};

for (const name of sized(['postgres', 'redis'], Object.keys(PROGRAMS))) {
  t.test(`the recipe for ${name} passes`, needs(name, PROGRAMS[name]), async (t) => {
    const run = await weftRun(join(RECIPES, `${name}.yaml`));
    t.equal(run.result.verdict, 'passed', run.stdout);
    t.match(run.log('client'), /42|MongoDB/);
  });
}
