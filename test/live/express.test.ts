// The Express example under a bare weft-exec, which goes live by itself.
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { freePort, holdPort } from '../support/ports.ts';
import { startUntilTeardown } from '../support/servers.ts';
import { WEFT_EXEC } from '../support/weft.ts';
import { curl, replayFinding } from './session.ts';

function serve(t, port, ...nodeFlags) {
  const out = join(temporaryFolder(), 'run');
  const server = [process.execPath, ...nodeFlags, packagePath('scenarios/express/server.js'), `${port}`];
  return { ...startUntilTeardown(t, [...WEFT_EXEC, '--out', out, '--', ...server]), out };
}

t.test('an idle server is published, answers curl, and the run replays without it', needs('curl'), async (t) => {
  const port = await freePort();
  const server = serve(t, port);
  await server.printed(/--no-live/, 'stderr');
  const askNotes = async (...flags) => JSON.parse(await curl(port, '/notes', ...flags));
  const note = await askNotes('-H', 'content-type: application/json', '-d', '{"text":"from outside"}');
  t.equal(note.text, 'from outside');
  t.strictSame(await askNotes(), [note]);

  server.child.kill('SIGINT');
  await server.ended;
  t.equal(await replayFinding(server.out), 'same');
});

t.test('a port that is taken on the host gets a message', async (t) => {
  const { port, server: holder } = await holdPort();
  t.teardown(() => holder.close());
  const [message] = await serve(t, port).printed(new RegExp(`.*${port}.*`), 'stderr');
  t.match(message, /taken|in use/);
});

t.test('--inspect-brk waits for a debugger, which can reach it', async (t) => {
  const debuggerPort = await freePort();
  await serve(t, await freePort(), `--inspect-brk=${debuggerPort}`).printed(/--no-live/, 'stderr');
  const [target] = await (await fetch(`http://127.0.0.1:${debuggerPort}/json/list`)).json();
  t.match(target.url, 'server.js');
});
