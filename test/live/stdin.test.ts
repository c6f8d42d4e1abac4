import { join } from 'node:path';
import t from 'tap';
import { quote } from '../../src/base/quote.ts';
import { startCommand } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { WEFT_EXEC } from '../support/weft.ts';
import { replayFinding, startLive } from './session.ts';

const GREETER = `
  const lines = require('readline').createInterface(process.stdin, process.stdout);
  setTimeout(() => process.exit(9), 3600e3).unref();
  lines.on('line', (name) => {
    lines.pause();
    setTimeout(() => console.log('hello', name, !!lines.resume().terminal), 50);
  });
  console.log('ready');`;

t.test('a pipe that stays open enters as it comes, with no timeout run into meanwhile', async (t) => {
  const session = startLive(['exec', '--', 'node', '-e', GREETER]);
  for (const name of ['Ada', 'Bo']) {
    session.child.stdin.write(`${name}\n`);
    await session.printed(new RegExp(`hello ${name} false`));
  }
  session.child.stdin.end();
  t.match(await session.ended, { status: 0, stderr: /stdin is still open/ });
  t.equal(await replayFinding(session.out), 'same');
});

t.test('keys typed at a terminal reach the guest one by one, and replay without it', needs('script'), async (t) => {
  const out = join(temporaryFolder(), 'run');
  const command = [...WEFT_EXEC, '--out', out, '--', 'node', '-e', GREETER].map(quote).join(' ');
  const terminal = startCommand(['script', '-qec', command, '/dev/null'], { input: null, env: { TERM: 'xterm' } });
  await terminal.printed(/ready/);
  // Left-arrow edits the line only if the terminal is raw.
  terminal.child.stdin.write('Adxa\x1b[D\x7f\r');
  await terminal.printed(/hello Ada/);
  terminal.child.stdin.write('\x04');
  t.equal((await terminal.ended).status, 0);
  t.equal(await replayFinding(out), 'same');
});
