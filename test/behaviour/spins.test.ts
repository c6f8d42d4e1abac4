// Loops that make no call.
import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { startCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { repeats } from '../support/repeats.ts';
import { sized } from '../support/size.ts';
import { WEFT_EXEC, weftEval, weftExec } from '../support/weft.ts';

const loops = compileGuest('test/behaviour/guests/loops.c', ['-O2']);

const SPINS = {
  'a vm timeout': `
    try { vm.runInNewContext('for (;;);', {}, { timeout: 5 }); } catch { console.log('freed'); }`,
  'a spin on Atomics.load': `
    const flag = new Int32Array(new SharedArrayBuffer(4));
    new worker_threads.Worker('Atomics.store(require("worker_threads").workerData, 0, 1)', { eval: true, workerData: flag });
    while (Atomics.load(flag, 0) === 0);
    console.log('freed');`,
  'a Worker in an empty loop': `
    const worker = new worker_threads.Worker('for (;;);', { eval: true });
    worker.on('online', () => setTimeout(() => worker.terminate().then(() => console.log('freed')), 100));`,
};

for (const [name, source] of Object.entries(SPINS)) {
  t.test(`${name} gets free, and repeats exactly`, async (t) => {
    const { stdout, result } = await repeats(t, sized(2, 30), (flags) => weftEval(source, { flags }));
    t.strictSame([stdout, result.exactly_replayable], ['freed\n', true]);
  });
}

t.test('a spin is stopped at the same instruction each time', async (t) => {
  const { stdout } = await repeats(t, sized(4, 30), (flags) => weftExec([loops, 'spin'], { flags }));
  t.match(stdout, /^freed at \w+$/m);
});

for (const loop of [
  'count',
  'count-in-memory',
  'count-in-floats',
  'push-flags',
  'hidden-global',
  'hidden-indexed',
  'hidden-thread-local',
]) {
  t.test(`a loop that does work (${loop}) is parked only at the spin limit, and the user is told`, async (t) => {
    const { stdout, stderr, result } = succeeded(await weftExec([loops, loop], { flags: ['--spin-limit', '200ms'] }));
    t.match(stdout, 'freed');
    t.match(stderr, 'cannot be replayed exactly');
    t.equal(result.exactly_replayable, false);
    t.ok(Number(result.virtual_time_ns) < 1e9, 'time has not jumped');
  });
}

t.test('a spin that never ends is named, and reaches the limit of the run', async (t) => {
  const { status, stderr } = await weftEval('for (;;);', { flags: ['--until', '1h'] });
  t.equal(status, 0);
  t.match(stderr, /node on node0 is busy: it spins.*--until ended it, at 1h/s);
});

t.test('a spin sees a store at once after a quiet wait, and within a tenth of a busy one', async (t) => {
  const lateMs = async (ticking) => {
    const source = `
      const workerData = new Int32Array(new SharedArrayBuffer(4));
      const spin = 'for (const flag = require("worker_threads").workerData; !Atomics.load(flag, 0); );';
      const worker = new worker_threads.Worker(spin, { eval: true, workerData });
      ${ticking}
      setTimeout(() => {
        const storedMs = performance.now();
        Atomics.store(workerData, 0, 1);
        worker.on('exit', () => console.log(performance.now() - storedMs));
      }, 5000);`;
    return Number((await repeats(t, 2, (flags) => weftEval(source, { flags }))).stdout);
  };
  t.ok((await lateMs('')) < 50);
  t.ok((await lateMs('setInterval(() => {}, 1).unref();')) < 700);
});

t.test('a park at the spin limit does not make later work take hours', async (t) => {
  const source = `
    try { vm.runInNewContext('/^(a+)+$/.test("a".repeat(40) + "b")', {}, { timeout: 1000 }); } catch {}
    for (let round = 0; round < 4; round++) require('crypto').pbkdf2Sync('a', 'b', 4e5, 32, 'sha512');
    console.log(performance.now());`;
  const { stdout } = succeeded(await weftEval(source, { flags: ['--spin-limit', '200ms'] }));
  t.ok(Number(stdout) < 600_000, `${stdout} ms`);
});

t.test('a loop that polls with few calls is explained', async (t) => {
  const source = 'for (;;) { require("crypto").pbkdf2Sync("a", "b", 1e4, 32, "sha512"); Date.now(); }';
  const running = startCommand([...WEFT_EXEC, '--', process.execPath, '-e', source], { cwd: temporaryFolder() });
  t.ok(await running.printed(/node on node0 is busy: virtual time has moved only/, 'stderr'));
  running.child.kill('SIGKILL');
  await running.ended;
});
