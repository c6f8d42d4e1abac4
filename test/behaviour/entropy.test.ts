import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { succeeded } from '../support/command.ts';
import { repeats } from '../support/repeats.ts';
import { weftEval, weftExec } from '../support/weft.ts';

const START_SECONDS = Date.UTC(2031, 4, 5) / 1000;
const RANDOM_SOURCES = 5;
const options = { flags: ['--start-time', new Date(START_SECONDS * 1000).toISOString()] };
const randomValues = (stdout) => stdout.match(/^random:.*/gm).map((line) => line.split(' ')[1]);

for (const flags of [[], ['-no-pie'], ['-static'], ['-static-pie']]) {
  t.test(`addresses, clocks and entropy repeat in a program linked with [${flags}]`, async (t) => {
    const program = compileGuest('test/behaviour/guests/entropy.c', flags);
    const twice = ['sh', '-c', '"$0"; env -i "$0"', program];
    const { stdout } = await repeats(t, 2, () => weftExec(twice, options));
    t.match(stdout, `seconds ${START_SECONDS}\n`, "glibc's own clock reads are virtual");

    const otherSeed = succeeded(await weftExec(twice, { ...options, seed: 2 }));
    const values = randomValues(stdout + otherSeed.stdout);
    // Each source is read by two processes under each of two seeds.
    t.equal(new Set(values).size, RANDOM_SOURCES * 2 * 2, 'no source, process or seed repeats another');
  });
}

t.test("a child with an emptied environment is simulated, and does not repeat its parent's UUIDs", async (t) => {
  const describe = 'JSON.stringify([crypto.randomUUID(), Math.random(), os.hostname(), Object.keys(process.env)])';
  const source = `
    console.log(${describe});
    for (const _ of [1, 2]) child_process.execFileSync(process.execPath, ['-p', '${describe}'], { env: {}, stdio: 'inherit' });`;
  const { stdout } = await repeats(t, 2, () => weftEval(source));
  const [parent, ...children] = stdout.trim().split('\n').map(JSON.parse);
  t.equal(new Set([parent, ...children].flatMap((values) => values.slice(0, 2))).size, 6);
  for (const child of children) t.strictSame(child.slice(2), [parent[2], []]);
});

t.test('a library that insists on being initialised first is already simulated', async (t) => {
  const library = compileGuest('test/behaviour/guests/early.c', ['-shared', '-fPIC', '-Wl,-z,initfirst']);
  const { stdout } = await repeats(t, 2, () => weftExec(['env', `LD_PRELOAD=${library}`, 'true'], options));
  t.match(stdout, new RegExp(`^${START_SECONDS} \\d+\n$`));
});
