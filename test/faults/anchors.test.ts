import t from 'tap';
import { weftRun, writeScenario } from '../support/weft.ts';

const app = (source) => [{ name: 'app', program: 'node', args: ['-e', source], workload: true }];
const pauseOn = (on) => ({ on: { node: 'app', ...on }, for: '5s', action: { type: 'pause', node: 'app' } });

// Prints the steps during which five seconds went by.
const STEPS = `
const timed = (name, work) => { const start = performance.now(); work(); if (performance.now() - start > 4000) console.log(name); };
for (const folder of ['a', 'b', 'c']) {
  timed('mkdir ' + folder, () => fs.mkdirSync(folder));
  timed('write ' + folder, () => fs.writeFileSync(folder + '/old', 'x'));
  timed('rename ' + folder, () => fs.renameSync(folder + '/old', folder + '/new'));
  timed('unlink ' + folder, () => fs.unlinkSync(folder + '/new'));
  timed('rmdir ' + folder, () => fs.rmdirSync(folder));
}`;

t.test('a fault lands on the call that it names', async (t) => {
  const events = [
    { call: 'mkdir' },
    { call: 'write', nth: 2 },
    { call: 'rename', path: 'b/new', when: 'after' },
    { call: 'unlink', path: 'c' },
    { call: 'rmdir', nth: 3 },
  ].map(pauseOn);
  const run = await weftRun(writeScenario({ nodes: app(STEPS), events }));
  t.equal(run.log('app'), 'mkdir a\nwrite b\nrename b\nunlink c\nrmdir c\n');
  t.equal(run.result.faults_fired, 5);
});

t.test('a kill comes before or after the effect of its call, and calls count across restarts', async (t) => {
  const source = `console.log(fs.readdirSync('.').filter((name) => /^made/.test(name)).length); fs.mkdtempSync('made')`;
  const kill = (nth, when) => ({
    on: { node: 'app', call: 'mkdir', nth, when },
    action: { type: 'crash', node: 'app', mode: 'kill' },
  });
  const run = await weftRun(writeScenario({ nodes: app(source), events: [kill(1, 'before'), kill(2, 'after')] }));
  t.equal(run.log('app'), '0\n0\n1\n');
  t.equal(run.result.verdict, 'passed');
});

t.test('a pause falls between two clock reads of one loop, at the same read on both transports', async (t) => {
  const source = `for (let read = 0, last = Date.now(); read < 50000; read++) {
    const now = Date.now();
    if (now - last > 4000) console.log(read);
    last = now;
  }`;
  const pausedAt = async (when, transport) => {
    const path = writeScenario({ nodes: app(source), events: [pauseOn({ call: 'clock', nth: 30000, when })] });
    return Number((await weftRun(path, { flags: ['--transport', transport] })).log('app'));
  };
  const before = await pausedAt('before', 'mailbox');
  t.ok(before > 0);
  t.equal(await pausedAt('before', 'socket'), before);
  t.equal(await pausedAt('after', 'mailbox'), before + 1);
});

t.test('a fault that never fires makes the run inconclusive', async (t) => {
  for (const event of [pauseOn({ call: 'fsync' }), { ...pauseOn({ call: 'open' }), until: 0 }]) {
    const run = await weftRun(writeScenario({ nodes: app(''), events: [event] }));
    t.equal(run.status, 3);
    t.match(run.result, { verdict: 'inconclusive', reason: /no requested fault fired/, faults_fired: 0 });
  }
});

t.test("a connection fault on a Unix socket's call touches nothing", async (t) => {
  const nodes = app(`const server = net.createServer((peer) => (peer.end(), server.close()));
    server.listen('socket', () => net.connect('socket').resume());`);
  const on = { node: 'app', call: 'accept', when: 'before' };
  const events = ['reset', 'blackhole'].map((type) => ({ on, action: { type } }));
  t.match((await weftRun(writeScenario({ nodes, events }))).result.reason, 'no requested fault fired');
});
