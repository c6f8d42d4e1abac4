import t from 'tap';
import { shellNode } from '../support/nodes.ts';
import { mapParallel } from '../support/parallel.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const workload = (script, more = {}) => shellNode('app', script, { workload: true, ...more });
const run = (scenario) => weftRun(writeScenario(scenario));

t.test('a run ends when its workloads have, whatever else is running', async (t) => {
  const { status, result } = await run({ nodes: [shellNode('db', 'sleep 9999'), workload('sleep 5')] });
  t.equal(status, 0);
  t.match(result, { verdict: 'passed', virtual_time_ns: /^500\d{7}$/ });
});

t.test('a server that dies fails the run, unless it has a restart', async (t) => {
  const dying = 'echo up; sleep 2; echo "Error: out of ideas"; exit 7';
  const failed = await run({ nodes: [shellNode('db', dying), workload('sleep 5')] });
  t.equal(failed.status, 1);
  t.equal(failed.result.reason, 'db exited with status 7: Error: out of ideas');
  t.match(failed.stdout, `replay it with: weft replay ${failed.out}`);
  const restarted = await run({ nodes: [shellNode('db', dying, { restart: '1s' }), workload('sleep 7')] });
  t.equal(restarted.status, 0);
  t.equal(restarted.log('db').match(/^up$/gm).length, 3);
});

t.test('a server that stops on an injected disk error starts again', async (t) => {
  const events = [{ at: '1s', for: '2s', action: { type: 'disk', node: 'db', eio_write: 1 } }];
  const db = shellNode('db', 'echo up; sleep 2; echo x > data || exit 1; sleep 9999');
  const ended = await run({ nodes: [db, workload('sleep 10')], events });
  t.equal(ended.result.verdict, 'passed');
  t.equal(ended.log('db').match(/^up$/gm).length, 2);
});

t.test('a workload that has not exited at the limit has stalled, and a server has not', async (t) => {
  const stalled = await run({ nodes: [workload('sleep 9999')], until: '1m' });
  t.equal(stalled.status, 1);
  t.match(stalled.stdout, /app stalled: the run reached its limit of 60s\n.*app: s/s);
  t.equal((await run({ nodes: [shellNode('db', 'sleep 9999')], until: '1m' })).status, 0);
});

t.test('a workload whose port never listens says so', async (t) => {
  const ended = await run({ nodes: [shellNode('db', 'true'), workload('true', { start_after: ['db:5432'] })] });
  t.equal(ended.status, 1);
  t.match(ended.stdout, 'app: has not started, since it waits for db:5432 to listen');
});

t.test('a run goes on while a start is pending', async (t) => {
  const events = [
    { at: '1s', action: { type: 'crash', node: 'db' } },
    { at: '5s', action: { type: 'start', node: 'db' } },
  ];
  t.equal((await run({ nodes: [shellNode('db', 'echo up; sleep 2; echo done')], events })).log('db'), 'up\nup\ndone\n');
});

t.test('a program that does not exist is a usage error', async (t) => {
  const ended = await run({ nodes: [{ name: 'db', program: 'no-such-server' }] });
  t.equal(ended.status, 2);
  t.match(ended.stderr, 'db: cannot run no-such-server: not found on PATH');
});

t.test('a disk error that a server got over does not excuse a crash much later', async (t) => {
  const events = [{ at: '1s', for: '2s', action: { type: 'disk', node: 'db', eio_write: 1 } }];
  const diesAfter = (seconds, words) => {
    const db = shellNode('db', `sleep 2; echo x > data && exec sleep 9999; sleep ${seconds}; echo "${words}"; exit 1`);
    return run({ nodes: [db, workload('sleep 900')], events });
  };
  t.equal((await diesAfter(600, 'TypeError: no')).result.reason, 'db exited with status 1: TypeError: no');
  t.match(await diesAfter(600, 'Error: EIO'), { status: 0, stderr: /^$/ });
  t.equal((await diesAfter(5, 'cannot save, so giving up')).status, 0);
  t.match(await diesAfter(5, 'TypeError: no'), { status: 1, stdout: 'db exited with status 1: TypeError: no' });
});

t.test('a disk error excuses an abort that names it, and no other death by a signal', async (t) => {
  const events = [{ at: '1s', for: '2s', action: { type: 'disk', node: 'db', eio_write: 1 } }];
  const dying = async (how) => {
    const db = shellNode('db', `sleep 2; echo x 2> /dev/null > data && exec sleep 9999; ${how}`);
    return (await run({ nodes: [db, workload('sleep 20')], events })).result.reason;
  };
  t.match(await dying('echo EIO; kill -SEGV $$'), 'db was killed by SIGSEGV');
  t.match(await dying('sh -c "kill -SEGV \\$\\$"; exit $?'), 'db exited with status 139');
  t.match(await dying('kill -ABRT $$'), 'db was killed by SIGABRT');
  t.match(await dying('echo PANIC: EIO; kill -ABRT $$'), 'every workload exited');
});

t.test('a server that is told to stop may exit as it likes, but not crash', async (t) => {
  const events = [{ at: '1s', for: '1s', action: { type: 'stop', node: 'db' } }];
  const statusOf = async (handler) => {
    const db = shellNode('db', `echo TypeError: handled; trap '${handler}' TERM; sleep 9999 & wait`);
    return (await run({ nodes: [db, workload('sleep 60')], events })).status;
  };
  t.same(await mapParallel(['exit 1', 'echo TypeError: no; exit 1', 'kill -SEGV $$'], statusOf), [0, 1, 1]);
});
