// What a user of weft-exec relies on.
import { chmodSync } from 'node:fs';
import { constants } from 'node:os';
import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, startCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { descendants, isAlive } from '../support/processes.ts';
import { sameRuns } from '../support/repeats.ts';
import { leftAfterWaiting } from '../support/wait.ts';
import { WEFT, WEFT_EXEC, weftEval, weftExec } from '../support/weft.ts';

t.test("the exit status, stdout and stderr are the guest's", async (t) => {
  const run = await weftExec(['sh', '-c', 'echo out; echo err >&2; exit 42']);
  t.match(run, { status: 42, stdout: /^out\n$/, stderr: /^err$/m });
  t.equal((await weftExec(['sh', '-c', 'kill -TERM $$'])).status, 128 + constants.signals.SIGTERM);
});

t.test('arguments after -- arrive untouched', async (t) => {
  const args = ['1.10', '--seed', '', '--', 'é b'];
  t.equal((await weftExec(['printf', '[%s]', ...args])).stdout, '[1.10][--seed][][--][é b]');
});

t.test('arguments and variables that are not UTF-8 arrive byte for byte, in a replay too', async (t) => {
  const cwd = temporaryFolder();
  const guest = `sh -c 'printf %s "$WORD$0$1" | od -An -tx1' "$(printf '\\377\\303\\251')" '\uFFFD'`;
  const shell = (script) => runCommand(['sh', '-c', `export WORD="$(printf '\\376')"; ${script}`], { cwd });
  t.equal((await shell(`${WEFT_EXEC.join(' ')} --seed 1 --out run -- ${guest}`)).stdout, ' fe ff c3 a9 ef bf bd\n');
  t.match(await shell(`${WEFT.join(' ')} replay run`), { status: 0, stderr: /the digest matches/ });
});

t.test('a missing program is named', async (t) => {
  const { status, stderr } = await weftExec(['no-such-program']);
  t.not(status, 0);
  t.match(stderr, 'no-such-program');
});

t.test('piped input gives one digest however the host delivers it', async (t) => {
  const source = "process.stdin.on('data', (data) => console.log(data.length, performance.now()))";
  const fedBy = (script) => weftEval(source, { through: ['bash', '-c', `(${script}) | "$@"`, 'bash'] });
  const { stdout } = sameRuns(t, await Promise.all(['printf abcdef', 'printf abc; sleep 1; printf def'].map(fedBy)));
  t.match(stdout, /^6 /);
});

t.test('a virtual year passes with no nanosecond lost', async (t) => {
  const source = `
    let days = 0;
    const timer = setInterval(() => {
      if (++days < 365) return;
      clearInterval(timer);
      console.log(new Date().toISOString().slice(0, 10), String(-process.hrtime.bigint() + process.hrtime.bigint()));
    }, 86_400_000);`;
  const { stdout } = await weftEval(source, { flags: ['--start-time', '2030-01-01T12:00:00Z'] });
  t.equal(stdout, '2031-01-01 1000\n');
});

t.test('--until ends an endless guest with 0', async (t) => {
  const run = await weftEval('setInterval(() => console.log("tick"), 60_000)', { flags: ['--until', '210s'] });
  t.match(run, { status: 0, stdout: /^(tick\n){3}$/ });
  t.equal(run.result.virtual_time_ns, '210000000000');
});

t.test('--skew moves the wall clock only', async (t) => {
  const read = async (flags) =>
    JSON.parse(succeeded(await weftEval('console.log([Date.now(), process.uptime()])', { flags })).stdout);
  const [[plainMs, plainUptime], [skewedMs, skewedUptime]] = await Promise.all([read([]), read(['--skew=-90s'])]);
  t.equal(skewedMs - plainMs, -90_000);
  t.equal(skewedUptime, plainUptime);
});

t.test('a deadlock ends with what each process waits for', async (t) => {
  const { status, stderr } = await weftExec(['sh', '-c', 'mkfifo /tmp/never; cat /tmp/never; echo done']);
  t.equal(status, 125);
  t.match(stderr, /cat.*waiting for/);
  t.match(stderr, /sh.*waiting for/);
});

t.test('an unknown syscall gets ENOSYS, is named and makes the run inconclusive', async (t) => {
  const run = await weftExec([compileGuest('test/behaviour/guests/unknown-call.c')]);
  t.match(run, { status: 0, stdout: 'ENOSYS', stderr: '999' });
  t.equal(run.result.verdict, 'inconclusive');
});

t.test('the missing loader of another C library is named', async (t) => {
  const program = compileGuest('test/behaviour/guests/unknown-call.c', [
    '-Wl,-dynamic-linker,/missing/ld-musl-x86_64.so.1',
  ]);
  const { status, stdout, stderr } = await weftExec([program]);
  t.not(status, 0);
  t.equal(stdout, '');
  t.match(stderr, 'musl');
});

t.test('a setuid program is refused by name, and never run', async (t) => {
  const program = compileGuest('test/behaviour/guests/unknown-call.c');
  chmodSync(program, 0o4755);
  const { stdout, stderr } = await weftExec(['sh', '-c', program]);
  t.equal(stdout, '');
  t.match(stderr, 'setuid');
});

t.test('profiling a guest is said to be unsupported', async (t) => {
  t.match((await weftExec([process.execPath, '--cpu-prof', '-e', '0'])).stderr, /profil/i);
});

for (const signal of ['SIGINT', 'SIGKILL']) {
  t.test(`${signal} to the broker leaves no guest behind`, async (t) => {
    const cwd = temporaryFolder();
    const script = 'sleep 1000 & (sleep 1000 & sleep 1000) & sleep 0.1; echo started; sleep 1000';
    const broker = startCommand([...WEFT_EXEC, '--live', '--', 'sh', '-c', script], { cwd });
    await broker.printed(/started/);
    const guests = descendants(broker.child.pid);
    t.ok(guests.length >= 4, `${guests.length} guests run`);
    broker.child.kill(signal);
    t.notOk((await broker.ended).timedOut);
    t.strictSame(await leftAfterWaiting(() => guests.filter(isAlive)), []);
  });
}
