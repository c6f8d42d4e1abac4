import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { freePort, holdPort } from '../support/ports.ts';
import { writeScenario } from '../support/weft.ts';
import { curl, replayFinding, startLive } from './session.ts';

const server = (port) =>
  `require('http').createServer((_, response) => response.end(require('os').hostname())).listen(${port})`;

t.test(
  'a scenario publishes the ports that it names, and Ctrl-C leaves a run that replays',
  needs('curl'),
  async (t) => {
    const [first, second] = [await freePort(), await freePort()];
    const scenario = writeScenario({
      nodes: ['a', 'b'].map((name) => ({ name, program: 'node', args: ['-e', server(first)] })),
      publish: [`a:${first}`, `${second}:b:${first}`],
    });
    const session = startLive(['run', scenario]);
    await session.printed(/is published[^]*is published/, 'stderr');
    t.same(await Promise.all([curl(first), curl(second)]), ['a', 'b']);
    session.child.kill('SIGINT');
    t.match(await session.ended, { status: 130, stdout: /interrupted[^]*replay it with/ });
    await t.rejects(curl(first));
    t.equal(await replayFinding(session.out), 'same');
  },
);

t.test('a taken port gets a message, the first Ctrl-C is for the guest and the second ends the run', async (t) => {
  const { port, server: holder } = await holdPort();
  t.teardown(() => holder.close());
  const source = `${server(port)}; process.on('SIGINT', () => console.log('not now'))`;
  const session = startLive(['exec', '--', 'node', '-e', source]);
  await session.printed(/cannot be published: it is already in use/, 'stderr');
  session.child.kill('SIGINT');
  await session.printed(/not now/);
  session.child.kill('SIGINT');
  t.equal((await session.ended).status, 130);
  t.equal(await replayFinding(session.out), 'same');
});

t.test('megabytes pass both ways unharmed, through a half-close and past a visitor that is slow to read', async (t) => {
  const port = await freePort();
  const sent = randomBytes(12 << 20);
  const source = `const server = require('net').createServer({ allowHalfOpen: true }, (socket) => {
    socket.pipe(socket).on('close', () => server.close());
  }).listen(${port})`;
  const session = startLive(['exec', '--', 'node', '-e', source]);
  await session.printed(/is published/, 'stderr');
  const socket = connect(port, '127.0.0.1').end(sent);
  await sleep(500);
  const hash = (bytes) => createHash('md5').update(bytes).digest('hex');
  t.equal(hash(await buffer(socket)), hash(sent));
  t.equal((await session.ended).status, 0);
  t.equal(await replayFinding(session.out), 'same');
});

t.test('what a guest wrote just before it exited still reaches its visitor', async (t) => {
  const port = await freePort();
  const source = `require('net').createServer((socket) => socket.write('x'.repeat(500000), () => process.exit())).listen(${port})`;
  const session = startLive(['exec', '--', 'node', '-e', source]);
  await session.printed(/is published/, 'stderr');
  t.equal((await buffer(connect(port, '127.0.0.1'))).length, 500000);
  await session.ended;
});

t.test('a crash that a visitor provoked is gone after its fix, but not if the visit no longer arrives', async (t) => {
  const port = await freePort();
  const server = (handler, at = port) =>
    `require('net').createServer((s) => s.on('error', () => {}).on('data', ${handler})).listen(${at})`;
  const program = join(temporaryFolder({ 'server.js': server('JSON.parse') }), 'server.js');
  const session = startLive(['exec', '--', 'node', program]);
  await session.printed(/is published/, 'stderr');
  connect(port, '127.0.0.1')
    .on('error', () => {})
    .end('{')
    .resume();
  t.equal((await session.ended).status, 1);
  writeFileSync(program, server('String'));
  t.equal(await replayFinding(session.out), 'gone');
  writeFileSync(program, server('JSON.parse', port + 1));
  t.equal(await replayFinding(session.out), 'unproven');
});
