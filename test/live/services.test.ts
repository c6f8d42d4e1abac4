import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { succeeded } from '../support/command.ts';
import { needs } from '../support/needs.ts';
import { freePort, holdPort } from '../support/ports.ts';
import { startRedis } from '../support/servers.ts';
import { weft, weftEval, weftRun, writeScenario } from '../support/weft.ts';
import { curl, replayFinding, startLive } from './session.ts';

t.test(
  'a session with curl and a real Redis replays once both are gone',
  { ...needs('redis-server'), ...needs('curl') },
  async (t) => {
    const redis = await startRedis(t);
    const port = await freePort();
    const source = `
    const redis = require('net').connect(${redis.port}, 'localhost');
    require('http').createServer((request, response) => {
      if (request.url === '/bug') throw new Error('provoked by hand');
      redis.once('data', (reply) => response.end(reply)).write('INCR very' + '-secret\\r\\n');
    }).listen(${port});`;
    const session = startLive(['exec', '--allow', `localhost:${redis.port}`, '--', 'node', '-e', source]);
    await session.printed(/is published/, 'stderr');
    t.same([await curl(port), await curl(port)], [':1\r\n', ':2\r\n']);
    await t.rejects(curl(port, '/bug'));
    t.match(await session.ended, { status: 1, stderr: `replay it with: weft replay ${session.out}` });
    redis.child.kill();
    await redis.ended;

    t.equal(await replayFinding(session.out), 'same');
    t.equal(await replayFinding(session.out, '--transport', 'socket'), 'same');
    const page = readFileSync(join(session.out, 'report.html'), 'utf8');
    const lanes = JSON.parse(/"lanes":(\[.*?\])/.exec(page)[1]);
    t.strictSame(lanes.sort(), ['(outside)', `localhost:${redis.port}`, 'node0']);
    t.match(page, 'GET /bug');
    t.notMatch(page, 'very-secret', 'what is sent to a real service stays out of the report');
  },
);

t.test('faults apply on the way to a real service, and a replay leaves it alone', async (t) => {
  const { port, server } = await holdPort();
  t.teardown(() => server.close());
  let connections = 0;
  server.on('connection', (socket) => socket.on('error', () => {}).write(`hello ${++connections}`));
  const source = `
    const start = performance.now();
    require('net').connect(${port}, '127.0.0.1')
      .on('data', (text) => console.log(text + '', performance.now() - start > 120))
      .on('error', ({ code }) => console.log(code));`;
  const scenario = writeScenario({
    nodes: [{ name: 'app', program: 'node', args: ['-e', source] }],
    allow: [`127.0.0.1:${port}`],
    network: { latency: 'fixed:30ms' },
    events: [
      { on: { node: 'app', call: 'recv', port, nth: 1, when: 'after' }, action: { type: 'reset', node: 'app' } },
    ],
  });
  const run = succeeded(await weftRun(scenario));
  t.equal(run.log('app'), 'hello 1 true\nECONNRESET\n');
  t.equal(await replayFinding(run.out), 'same');
  t.match(await weft(['hunt', scenario]), { status: 2, stderr: /a hunt is sealed/ });
  t.match(await weft(['replay', scenario]), { status: 2, stderr: /replies of its real services are missing/ });
  t.equal(connections, 1);
});

t.test('a service that is down resets the guest, and one that is not allowed is never reached', async (t) => {
  const down = await holdPort();
  const other = await holdPort();
  t.teardown(() => other.server.close());
  other.server.on('connection', () => t.fail('a guest reached a port that was not allowed'));
  await once(down.server.close(), 'close');
  const source = `for (const port of [${other.port}, ${down.port}])
    require('net').connect(port, '127.0.0.1').on('error', ({ code }) => console.log(code)).resume()`;
  const run = await weftEval(source, { flags: ['--allow', `127.0.0.1:${down.port}`] });
  t.match(run, { stdout: 'ECONNREFUSED\nECONNRESET\n', stderr: /cannot be reached \(ECONNREFUSED\)/ });
});
