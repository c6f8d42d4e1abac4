import { statSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { FRAMES } from '../../src/wire/frames.ts';
import { ANSWER_OFFSET, MAILBOX_ADDRESS, REPLY_OFFSET, REQUEST_OFFSET } from '../../src/wire/layout.ts';
import { WORD_BYTES } from '../../src/wire/words.ts';
import { compileGuest } from '../support/c-guest.ts';
import { succeeded } from '../support/command.ts';
import { sameAsLinux } from '../support/same-as-linux.ts';
import { sized } from '../support/size.ts';
import { weftExec, weftRun, writeScenario } from '../support/weft.ts';

const FIRST_CALL_OFFSET = REQUEST_OFFSET + FRAMES.request.words * WORD_BYTES;
const NOISE = -1;

const unruly = compileGuest('test/hardening/guests/unruly.c');
const misbehave = (...words) => weftExec([unruly, ...words.map(String)]);

t.test('an endless flood of output is cut off in the log, and then ends the run', async (t) => {
  const run = await weftRun(writeScenario({ nodes: [{ program: unruly, args: ['flood'] }] }));
  t.match(run, { status: 3, stdout: 'node0 printed more than 1 GiB' });
  t.match(run.stderr, 'cut off at its limit of 256 MiB');
  t.ok(statSync(join(run.out, 'logs/node0.log')).size <= 256 << 20);
});

t.test('endless forks, threads, sockets and file space each meet their limit', async (t) => {
  t.match(await misbehave('forks'), { stdout: '511, then EAGAIN', stderr: 'limit of 512 processes' });
  t.equal((await misbehave('threads')).stdout, '2047, then EAGAIN\n');
  // A limit of 0 asks for the hard limit. Stdin, stdout and stderr take three descriptors.
  t.equal((await misbehave('sockets', sized(4096, 0))).stdout, `${sized(4096, 65536) - 3}, then EMFILE\n`);
  t.equal((await misbehave('huge-file')).stdout, '0, then ENOSPC\n');
});

t.test('bad pointers get the errors that Linux gives', (t) => sameAsLinux(t, [unruly, 'bad-pointers']));

t.test('a guest that closes every descriptor keeps its broker', async (t) => {
  t.equal(succeeded(await misbehave('close-everything')).result.verdict, 'passed');
});

t.test('a guest that writes over its mailbox is either unharmed or told so', async (t) => {
  const everywhere = [0, REQUEST_OFFSET, FIRST_CALL_OFFSET, REPLY_OFFSET, ANSWER_OFFSET].flatMap((offset) =>
    [8, 16, 24, 64, 96, 512].flatMap((sizeBytes) => [0, 1, 255, NOISE].map((pattern) => [offset, sizeBytes, pattern])),
  );
  const some = [
    [0, 16, 255],
    [0, 8192, NOISE],
    [FIRST_CALL_OFFSET, 64, 1],
  ];
  for (const [offset, ...how] of sized(some, everywhere)) {
    const { status, stderr } = await misbehave('scribble', MAILBOX_ADDRESS + offset, ...how);
    t.match(`${status} ${stderr}`, /^(0 $|125 weft: a guest wrote over its mailbox)/, `at ${offset}: ${how}`);
  }
});
