import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import t from 'tap';
import { counterProject, FIXED_COUNTER } from '../support/counter-project.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { freePort } from '../support/ports.ts';
import { startRedis, startUntilTeardown } from '../support/servers.ts';
import { sized } from '../support/size.ts';
import { waitUntil } from '../support/wait.ts';
import { WEFT, weft } from '../support/weft.ts';

async function startQueue(t) {
  const server = await startRedis(t);
  const url = `redis://127.0.0.1:${server.port}`;
  const redis = new Redis(url, { retryStrategy: () => null }).on('error', () => {});
  await once(redis, 'ready');
  t.teardown(() => redis.disconnect());
  const start = (cwd, ...args) => startUntilTeardown(t, [...WEFT, ...args, '--queue', url], { cwd });
  return {
    server,
    redis,
    worker: (cwd, ...flags) => start(cwd, 'worker', '--jobs', '1', ...flags),
    hunt: (cwd, ...flags) => start(cwd, 'hunt', 'counter.json', '--json', ...flags),
    /** Resolves once workers have reported something that matches. */
    reported: (pattern) =>
      waitUntil(`a worker reports ${pattern}`, async () => {
        const [stream] = await redis.keys('weft:hunt-*:events');
        return stream && pattern.test((await redis.xrange(stream, '-', '+')).join());
      }),
  };
}

function findings({ stdout, stderr }) {
  if (stdout === '') throw new Error(stderr);
  const { runs, failures, inconclusive, faults_fired, causes, failure } = JSON.parse(stdout);
  return { runs, failures, inconclusive, faults_fired, causes, seed: failure?.seed, reason: failure?.reason };
}

t.test('two workers, one killed midway, find what a local hunt finds', needs('redis-server'), async (t) => {
  const queue = await startQueue(t);
  const project = counterProject();
  const flags = ['--seeds', `24..${sized(35, 500)}`, '--keep-going', '--no-shrink'];
  const doomed = queue.worker(project);
  const hunt = queue.hunt(project, ...flags);
  await queue.reported(/progress/);
  doomed.child.kill('SIGKILL');
  // The second has a copy of the project, in another place.
  const survivor = queue.worker(counterProject(), '--project-path', project);
  const local = findings(await weft(['hunt', 'counter.json', '--json', ...flags], { cwd: project }));
  t.ok(local.failures > 0 && local.failures < local.runs, 'some seeds fail and some pass');
  t.strictSame(findings(await hunt.ended), local);

  await survivor.printed(/tried \d+ seeds/, 'stderr');
  await waitUntil('the queue is empty', async () => (await queue.redis.keys('weft:*')).length === 0);
  survivor.child.kill('SIGTERM');
  t.equal((await survivor.ended).status, 0, 'the queue is left empty, and the worker stops when asked');
});

t.test('workers decline a hunt whose project is not theirs, and say why', needs('redis-server'), async (t) => {
  const queue = await startQueue(t);
  const project = counterProject();
  const hunt = queue.hunt(project, '--seeds', '1..2');
  const reasons = [
    [queue.worker(temporaryFolder()), /no scenario here is the same/],
    [queue.worker(counterProject()), /--project-path/],
    [queue.worker(counterProject(FIXED_COUNTER), '--project-path', project), /files differ: \S+counter\.js$/],
  ];
  for (const [worker, reason] of reasons) t.match((await worker.printed(/declined .*/, 'stderr'))[0], reason);
  hunt.child.kill('SIGINT');
  const ended = await hunt.ended;
  t.match([ended.status, findings(ended)], [3, { runs: 0 }], 'so the hunt is inconclusive');
});

t.test('a hunt that loses its queue keeps what it found', needs('redis-server'), async (t) => {
  const queue = await startQueue(t);
  const project = counterProject();
  const worker = queue.worker(project, 'counter.json');
  const hunt = queue.hunt(project, '--budget', '1h', '--keep-going', '--no-shrink', '--out', 'found');
  // The hunt has read the failure by the time that two more seeds are done.
  await queue.reported(/"verdict":"failed".*progress.*progress/);
  queue.server.child.kill('SIGKILL');
  t.match(await hunt.ended, { status: 1, stderr: /lost the queue at 127.0.0.1:\d+; keeping what was found/ });
  t.ok(existsSync(join(project, 'found/failure/schedule.json')));
  worker.child.kill('SIGTERM');
  t.equal((await worker.ended).status, 0, 'the worker stops when asked, though its queue has gone');
});

t.test('a queue that cannot be used is named, without its password', async (t) => {
  const cwd = counterProject();
  const port = await freePort();
  const url = `redis://:secret@127.0.0.1:${port}`;
  const refused = await weft(['worker', '--queue', url], { cwd });
  t.match(refused, { status: 125, stderr: `cannot use the queue at 127.0.0.1:${port}: connect ECONNREFUSED` });
  t.notMatch(refused.stderr, 'secret');
  t.match(await weft(['worker', '--queue', 'queue'], { cwd }), { status: 2, stderr: /not a Redis URL/ });
  t.match(await weft(['hunt', '--queue', url, '--', 'true'], { cwd }), { status: 2, stderr: /needs a scenario file/ });
});
