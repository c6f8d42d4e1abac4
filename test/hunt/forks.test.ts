// Any world can be forked at any moment, and goes on as its cold run does.
import fc from 'fast-check';
import t from 'tap';
import { clone } from '../../src/base/clone.ts';
import { packagePath } from '../../src/base/package-path.ts';
import { planHunt } from '../../src/hunt/hunt.ts';
import { Hunter } from '../../src/hunt/hunter.ts';
import { Launcher } from '../../src/record/launcher.ts';
import { setupFor } from '../../src/record/surroundings.ts';
import { Run } from '../../src/run/run.ts';
import { withSeeds } from '../../src/run/schedule.ts';
import { Snapshot } from '../../src/run/snapshot.ts';
import { scenarioFromCommand } from '../../src/scenario/command.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { applyOptions } from '../../src/scenario/options.ts';
import { compileGuest } from '../support/c-guest.ts';
import { temporaryFolder } from '../support/folders.ts';
import { compareForks } from '../support/forks.ts';
import { findPostgres, needs } from '../support/needs.ts';
import { shellNode } from '../support/nodes.ts';
import { sized } from '../support/size.ts';
import { weftHunt, writeScenario } from '../support/weft.ts';
import { writeCluster } from './cluster.ts';

const quiet = { notice() {} };
const memories = compileGuest('test/hunt/guests/memories.c');
const scheduleOf = (kind) => withSeeds(scenarioFromCommand([memories, kind], temporaryFolder(), { seed: '1' }));
const hunterOf = (scenario, options = {}) => new Hunter(planHunt(scenario, { ...quiet, ...options }, []), quiet.notice);

async function forksAreEqual(t, schedule, count) {
  const { cold, forks } = await compareForks(schedule, count);
  t.same(
    forks.map(({ isEqual }) => isEqual),
    Array(count).fill(true),
  );
  return { cold, forks };
}

for (const [kind, count] of Object.entries({ 'shared-file': 6, segment: 6, anonymous: 6, crowd: 2 })) {
  t.test(`a fork has a copy of its own: ${kind}`, async (t) => {
    t.match((await forksAreEqual(t, scheduleOf(kind), count)).cold, { verdict: 'passed' });
  });
}

t.test('a state of any depth is copied, with its cycles and its shared buffers', async (t) => {
  const bytes = new Uint8Array(8);
  const first = { bytes, words: new Int32Array(bytes.buffer), byKey: new Map() };
  let last = first;
  for (let count = 0; count < 100_000; count++) last = last.next = {};
  first.byKey.set(last, new Set([first]));
  const copy = clone(first);
  copy.bytes[4] = 1;
  t.same([copy.words[1], first.words[1]], [1, 0]);
  for (last = copy; last.next;) last = last.next;
  t.ok(copy.byKey.get(last).has(copy));
  t.throws(() => clone({ inner: { closure() {} } }), /holds no closure/);
});

t.test('PostgreSQL is forked under chaos', needs('PostgreSQL', findPostgres()), async (t) => {
  const scenario = applyOptions(loadScenario(packagePath('test/services/stacks/postgres.yaml')), {
    chaos: 'kill,pause',
  });
  const { forks } = await forksAreEqual(t, await hunterOf(scenario, { snapshots: false }).scheduleOf(1n), 3);
  t.ok(forks.some(({ isMidFault }) => isMidFault));
});

t.test('a run that a fork would get wrong starts cold, and the hunt names the node and the reason', async (t) => {
  const { summary, stderr } = await weftHunt([
    '--seeds',
    '4..6',
    '--boot-seed',
    '0',
    '--chaos',
    'pause',
    '--no-guide',
    '--',
    memories,
    'private-file',
  ]);
  t.match(summary, { verdict: 'passed', forked_runs: 0 });
  t.match(stderr, /starts cold: .*node0.* mapped privately/);
});

t.test('a world that is too large for the cache names its largest node', async (t) => {
  const schedule = scheduleOf('segment');
  const run = Run.start(schedule, setupFor(schedule, quiet, []), [{ limitNs: () => 5_000_000n }]);
  t.teardown(() => run.dispose());
  await run.advance();
  t.throws(() => new Snapshot(run, 5_000_000n, 1), /node0 holds \d+ MiB/);
});

t.test('schedules that share a past fork where they part, and equal their cold runs', async (t) => {
  const whole = await hunterOf(loadScenario(writeCluster()), { snapshots: false }).scheduleOf(3n);
  const [cached, cold] = [true, false].map((snapshots) => new Launcher(setupFor(whole, quiet, []), { snapshots }));
  t.teardown(() => cached.dispose());
  const fired = (await cached.run(whole)).firings.filter(({ fired }) => fired);
  t.ok(fired.length >= 3);
  const crossings = [];
  const drops = await fc.sample(fc.subarray(fired.slice(1), { minLength: 1, maxLength: 2 }), {
    seed: 1,
    numRuns: sized(4, 100),
  });
  for (const dropped of [fired.slice(-1), fired.slice(-1), ...drops]) {
    const schedule = { ...whole, events: whole.events.filter((event) => !dropped.some(({ id }) => id === event.id)) };
    const forked = await cached.run(schedule, { branchNs: dropped[0].atNs });
    const reference = await cold.run(schedule);
    t.equal(forked.digest, reference.digest);
    crossings.push(forked.crossings / reference.crossings);
  }
  t.ok(crossings[1] < 0.8, `a second try repeats ${crossings[1]} of the run`);
});

t.test('set-up runs once for a job, and few seeds boot by themselves', async (t) => {
  const setUp = 'for n in $(seq 2000); do echo $n > /tmp/$n; done';
  const serve = `net.createServer((peer) => peer.on('error', () => {}).end('hello')).listen(80)`;
  const ask = 'until curl -s --http0.9 db; do sleep 0.01; done; sleep 1';
  const nodes = [shellNode('db', `${setUp}; exec node -e "${serve}"`), shellNode('app', ask, { workload: true })];
  const hunter = hunterOf(loadScenario(writeScenario({ nodes, chaos: ['pause'], until: '20s' })));
  t.teardown(() => hunter.dispose());
  let coldStarts = 0;
  const { start } = Run;
  Run.start = (...given) => (coldStarts++, start(...given));
  t.teardown(() => (Run.start = start));
  for (const seed of [1n, 2n, 40n, 70n, 4000n]) t.match(await hunter.try({ seed }), { isFork: true, sharedBoot: '0' });
  t.equal(coldStarts, 1, 'the rehearsal is the boot');
  t.match(await hunter.try({ seed: 256n }), { isFork: false, sharedBoot: undefined });
});
