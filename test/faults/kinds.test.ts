import { readdirSync } from 'node:fs';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { CHAOS_KINDS } from '../../src/faults/chaos-kinds.ts';
import { oneTo } from '../support/size.ts';
import { weftRun } from '../support/weft.ts';

const scenario = (path) => packagePath('scenarios', `${path}.yaml`);

const SEEN = {
  latency: /^connected\n(a reply took [24]0\d ms\n)+$/,
  loss: /a reply took \d+ ms|no reply came/,
  bandwidth: /a reply took \d+ ms/,
  split: /^connected\n(a reply came in \d+ pieces\n)+$/,
  partition: /^connected\na reply took [4-9]\d\d ms\n$/,
  reset: /^connected\nthe connection failed with ECONNRESET\nconnected\n$/,
  blackhole: /^connected\nno reply came\nconnected\n$/,
  dns: /^(the connection failed with EAI_AGAIN\n)+connected\n$/,
  restart: /^connected\nthe server closed the connection\n(.*ECONNREFUSED\n)+connected\n$/,
  kill: /^connected\nthe server closed the connection\n(.*ECONNREFUSED\n)+connected\n$/,
  'power-loss': /^connected\nthe connection failed with ECONNRESET\nconnected\n$/,
  pause: /^found 0 records\na round took 210\d ms\n$/,
  clock: /^found 0 records\nthe wall clock moved by -3(600000|599999|600001) ms\n$/,
  'slow-io': /^found 0 records\na round took 40\d ms\n$/,
  'slow-cpu': /^1000 clock reads took 5\d ms\n$/,
  calendar: /^Tue Feb 29 2028 23:59:59 GMT-0800.*\nWed Mar 01 2028/,
  'disk-full': /^found 0 records\na write stopped after 1000 bytes\n(write failed with ENOSPC\n)+$/,
  'disk-error': /^found 0 records\n(fsync failed with EIO\n)+$/,
  'disk-slow': /^found 0 records\n(a round took [47]0\d ms\n)+$/,
  'fsync-lies': /^found 0 records\nfound 1?\d(\.\d+)? records\n$/,
};

t.test('every kind of chaos has a minimal scenario', async (t) => {
  const names = readdirSync(packagePath('scenarios/faults')).flatMap((name) => /(.*)\.yaml$/.exec(name)?.[1] ?? []);
  t.same(names.sort(), Object.keys(SEEN).sort());
  t.same(
    CHAOS_KINDS.filter((kind) => !names.includes(kind)),
    [],
  );
});

for (const [kind, seen] of Object.entries(SEEN)) {
  t.test(`a guest sees what ${kind} does on Linux`, async (t) => {
    const run = await weftRun(scenario(`faults/${kind}`));
    t.equal(run.status, 0, run.stdout + run.stderr);
    t.ok(run.result.faults_fired > 0, 'the fault fired');
    t.match(run.log('app'), seen);
    if (kind === 'restart') t.equal(run.log('echo'), 'started\nstopping on SIGTERM\nstarted\n');
  });
}

t.test('a replica diverges only when a lying fsync and a power cut come together', async (t) => {
  for (const sound of ['lies-only', 'crash-only']) {
    t.equal((await weftRun(scenario(`lying-disk/${sound}`))).result.verdict, 'passed', sound);
  }
  const { result } = await weftRun(scenario('lying-disk/both'));
  t.match(result.reason, /the replica lacks \d+ acknowledged entries \(disk model: posix\)/);
});

t.test('latency reorders two datagrams for some seeds', async (t) => {
  const verdicts = new Set();
  for (const seed of oneTo(12)) {
    if (verdicts.size < 2) verdicts.add((await weftRun(scenario('reordering/scenario'), { seed })).result.verdict);
  }
  t.same([...verdicts].sort(), ['failed', 'passed']);
});
