import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { runCommand, startCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { freePort, holdPort } from '../support/ports.ts';
import { repeats } from '../support/repeats.ts';
import { weft, WEFT_EXEC, weftRun } from '../support/weft.ts';

function serve(t, port, ...nodeFlags) {
  const out = join(temporaryFolder(), 'run');
  const server = [process.execPath, ...nodeFlags, packagePath('scenarios/express/server.js'), `${port}`];
  const running = startCommand([...WEFT_EXEC, '--out', out, '--', ...server]);
  t.teardown(() => running.child.kill('SIGKILL'));
  return { ...running, out };
}

t.test('loss and latency delay requests between two nodes, and lose none', async (t) => {
  const run = await repeats(t, 2, (flags) => weftRun(packagePath('scenarios/express/scenario.json'), { flags }));
  t.match(run.log('client'), 'the server has all 20 notes');
  const durationsMs = run
    .log('client')
    .match(/\d+(?= ms)/g)
    .map(Number);
  t.ok(Math.min(...durationsMs) >= 10, 'each request takes a round trip');
  t.ok(Math.max(...durationsMs.slice(1)) >= 200, 'some wait for a retransmission');
});

t.test('an idle server is published, answers curl, and the run replays without it', needs('curl'), async (t) => {
  const port = await freePort();
  const server = serve(t, port);
  await server.printed(/--no-live/, 'stderr');
  const curl = async (...args) =>
    JSON.parse(
      succeeded(await runCommand(['curl', '-sS', '--noproxy', '*', ...args, `127.0.0.1:${port}/notes`])).stdout,
    );
  const note = await curl('-H', 'content-type: application/json', '-d', '{"text":"from outside"}');
  t.equal(note.text, 'from outside');
  t.strictSame(await curl(), [note]);

  server.child.kill('SIGINT');
  await server.ended;
  const replay = await weft(['replay', server.out]);
  t.ok(replay.status === 0 || replay.status === 1, 'the replay does not diverge', { stderr: replay.stderr });
});

t.test('a port that is taken on the host gets a message', async (t) => {
  const { port, server: holder } = await holdPort();
  t.teardown(() => holder.close());
  const [message] = await serve(t, port).printed(new RegExp(`.*${port}.*`), 'stderr');
  t.match(message, /taken|in use/);
});

t.test('--inspect-brk waits for a debugger, which can reach it', async (t) => {
  const port = await freePort();
  await serve(t, 3000, `--inspect-brk=${port}`).printed(/--no-live/, 'stderr');
  const [target] = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
  t.match(target.url, 'server.js');
});
