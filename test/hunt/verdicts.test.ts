// A hunt passes only if it tested something, and fails only if a cold run does.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { assertion } from '../checks/cluster.ts';
import { startCommand } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { shellNode } from '../support/nodes.ts';
import { WEFT, weftExec, weftHunt, writeScenario } from '../support/weft.ts';

const hunt = (...args) => weftHunt(args);
const startHunt = (args, cwd = temporaryFolder()) => startCommand([...WEFT, 'hunt', ...args], { cwd });
/** Takes the first branch for about one seed in ten. */
const oneInTen = (rare, usual = ':') => `case $(od -An -N1 -tu1 /dev/urandom) in *7) ${rare};; *) ${usual};; esac`;
const ENDLESS = 'until [ -e flag ]; do :; done';

t.test('an interrupted hunt is inconclusive, in JUnit too', async (t) => {
  const cwd = temporaryFolder();
  const hunting = startHunt(['--seeds', '1..100000000', '--junit', 'j.xml', '--', 'true'], cwd);
  await hunting.printed(/\d\d+ seeds in/, 'stderr');
  hunting.child.kill('SIGTERM');
  t.match(await hunting.ended, { status: 3, stdout: 'inconclusive: it was interrupted' });
  t.match(readFileSync(join(cwd, 'j.xml'), 'utf8'), 'errors="1"');
});

t.test('a budget that ends before ten runs have is no pass, though two seeds that were asked for are', async (t) => {
  t.match(await hunt('--budget', '1ms', '--', 'true'), {
    status: 3,
    stdout: /only \d runs? finished, and a pass needs 10/,
  });
  t.equal((await hunt('--seeds', '1..2', '--', 'true')).status, 0);
});

t.test('a seed in an endless loop keeps a hunt from passing, and not from ending', async (t) => {
  const { status, stdout } = await hunt('--budget', '3s', '--jobs', '2', '--', 'sh', '-c', oneInTen(ENDLESS));
  t.equal(status, 3);
  t.match(stdout, /cut short:\n +seed (\d+) has taken .*node0: sh .*seeds were left stuck: \1/s);
});

t.test('a stuck seed below a failure does not outlast the budget', async (t) => {
  const numberOf = 'od -An -N4 -tu4 /dev/urandom';
  const first = (await weftExec(['sh', '-c', numberOf], { seed: 1 })).stdout.trim();
  const script = `[ $(${numberOf}) = ${first} ] || exit 1; ${ENDLESS}`;
  const { summary } = await hunt('--budget', '3s', '--jobs', '2', '--', 'sh', '-c', script);
  t.match(summary, { verdict: 'failed', failure: { reason: 'status 1' }, cut_short: [/^seed 1 has taken \ds/] });
});

t.test(
  'a hunt gives the seeds and reasons of inconclusive runs, and needs each check judged in some run',
  async (t) => {
    const huntWith = (script) =>
      hunt(writeScenario({ nodes: [shellNode('a', script)], checks: { assertions: true } }), '--seeds', '1..40');
    const rarely = await huntWith(oneInTen(assertion('always', 'fine', true)));
    t.match(rarely, {
      status: 0,
      stdout: /inconclusive runs:\n +seeds (\d+, ){4}\d+ and \d+ more: assertions: no guest/,
    });
    t.match(await huntWith(':'), { status: 3, stdout: /\ninconclusive: assertions: no guest evaluated/ });
  },
);

t.test('an unmodelled call does not hide a failure, and does not earn a pass', needs('python3'), async (t) => {
  const exiting = (status) => ['python3', '-c', `import ctypes; ctypes.CDLL(None).syscall(248); exit(${status})`];
  const failed = await hunt('--seeds', '1..2', '--', ...exiting(1));
  t.match(failed, { status: 1, stdout: /exited with status 1\n.*note that a guest used syscall/s });
  t.equal(readJson(failed.out, 'failure/result.json').verdict, 'failed');
  t.match(await hunt('--seeds', '1..2', '--', ...exiting(0)), {
    status: 3,
    stdout: /seeds 1, 2: a guest used syscall/,
  });
});

t.test('a failure that a cold run does not repeat is not saved as one, and both runs are kept', async (t) => {
  // The checker runs outside the simulation, and so can change what the next run sees.
  const files = {
    note: 'first',
    'check.mjs': `import fs from 'node:fs';
      export const check = ({ readLog }) => (fs.writeFileSync(new URL('note', import.meta.url), 'second'), readLog('a') !== 'first')`,
  };
  const path = writeScenario({ nodes: [shellNode('a', 'cat note')], checks: { module: 'check.mjs' } }, files);
  const { status, stdout, out } = await hunt(path, '--seed', '0');
  t.equal(status, 3);
  t.match(stdout, /seed 0 failed once and not again.*first differing event is number \d+\n +hunted: .*\n +cold: /s);
  t.same(readdirSync(out).sort(), ['.gitignore', 'hunt.json', 'unrepeatable']);
  const logs = ['hunted', 'cold'].map((name) => readFileSync(join(out, 'unrepeatable', name, 'logs/a.log'), 'utf8'));
  t.same(logs, ['first', 'second']);
});

t.test("a small program's seeds each have their own Math.random", async (t) => {
  const source = `setTimeout(() => { console.log(Math.random().toString(36).replace(/\\d/g, 'x').replace(/[a-f]/g, 'y')); process.exit(1) }, 1000)`;
  const { summary } = await hunt('--seeds', '1..8', '--keep-going', '--no-shrink', '--', 'node', '-e', source);
  t.equal(summary.causes.length, 8);
});
