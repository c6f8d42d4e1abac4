import t from 'tap';
import { succeeded } from '../support/command.ts';
import { repeats } from '../support/repeats.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const script = (name, source, keys) => ({ name, program: process.execPath, args: ['-e', source], ...keys });

/** It listens at once, and is of use after five seconds. */
const SLOW_SERVER = `
  let status = 503;
  require('http').createServer((_, response) => response.writeHead(status).end()).listen(8000);
  setTimeout(() => { status = 200; require('fs').writeFileSync('/tmp/up', ''); console.log('now \\x1b[1mready'); }, 5000);`;
const client = (keys) =>
  script('client', `fetch('http://db:8000').then(({ status }) => console.log(status))`, { workload: true, ...keys });

for (const [ready, status] of [
  [undefined, 503],
  [{ command: ['test', '-e', '/tmp/up'] }, 200],
  [{ http: { port: 8000 } }, 200],
  [{ log: 'now ready' }, 200],
]) {
  t.test(`a node waits for ${Object.keys(ready ?? { 'any port': 0 })}`, async (t) => {
    const scenario = writeScenario({ nodes: [script('db', SLOW_SERVER, { ready }), client({ start_after: ['db'] })] });
    t.equal((await repeats(t, 2, (flags) => weftRun(scenario, { flags }))).log('client'), `${status}\n`);
  });
}

t.test("a job is waited for until it has finished, and its failure is the run's", async (t) => {
  const run = (command) => {
    const job = { name: 'migrate', program: 'sh', args: ['-c', command], job: true };
    return weftRun(writeScenario({ nodes: [script('db', SLOW_SERVER), job, client({ start_after: ['migrate'] })] }));
  };
  t.equal(succeeded(await run('sleep 6')).log('client'), '200\n');
  t.match((await run('exit 3')).result, { verdict: 'failed', reason: /^migrate exited with status 3/ });
});

t.test('a node that never gets ready is named, with the reason', async (t) => {
  const nodes = [script('db', SLOW_SERVER, { ready: { http: { port: 8001 } } }), client({ start_after: ['db'] })];
  const { status, stdout } = await weftRun(writeScenario({ nodes }));
  t.not(status, 0);
  t.match(stdout, 'client: has not started, since it waits for db to be ready (connection refused)');
});

t.test('a node gets its own stop signal, and with restart_always comes back from a clean exit', async (t) => {
  const source = `console.log('up'); setTimeout(() => {}, 3000); process.on('SIGINT', () => { console.log('bye'); process.exit(); })`;
  const nodes = [
    script('db', source, { stop_signal: 'INT', restart_always: true }),
    { program: 'sleep', args: [8], workload: true },
  ];
  const run = await weftRun(writeScenario({ nodes, events: [{ at: '5s', action: { type: 'stop', node: 'db' } }] }));
  t.equal(succeeded(run).log('db'), 'up\nup\nbye\n');
});
