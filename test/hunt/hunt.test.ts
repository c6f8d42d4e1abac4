import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { startCommand } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { oneTo, sized } from '../support/size.ts';
import { WEFT, weft, weftHunt, writeScenario } from '../support/weft.ts';

const hunt = (...args) => weftHunt(args);

// Exits with one of three statuses, by a random byte that the seed decides.
const DICE = 'case $(od -An -N1 -tu1 /dev/urandom) in *7) echo seven; exit 1;; *3) echo three; exit 2;; esac';

t.test('a real bug is found from generic chaos, shrunk and replayed, and survives an edit', async (t) => {
  let survived = 0;
  for (const round of oneTo(sized(1, 10))) {
    const project = temporaryFolder({ 'package.json': '{ "type": "module" }' });
    cpSync(packagePath('scenarios/keep-alive'), project, { recursive: true });
    const seeds = `${round * 100}..${round * 100 + 99}`;
    const { status, stdout, out, summary } = await hunt(join(project, 'buggy.yaml'), '--seeds', seeds);
    t.equal(status, 1);
    t.match(stdout, /a healthy server gave ECONNRESET\n.*traffic.* meets a latency of .*replay it with: weft replay /s);
    t.ok(summary.runs >= 1 && summary.failures >= 1 && summary.wall_ms > 0);
    t.ok(readJson(out, 'failure/schedule.json').events.filter(({ action }) => action.type !== 'reseed').length <= 2);
    const replay = () => weft(['replay', join(out, 'failure')], { cwd: project });
    t.match(await replay(), { status: 1, stdout: 'the failure is reproduced' });

    const client = join(project, 'client.js');
    writeFileSync(client, readFileSync(client, 'utf8').replace('await checkHealth();', "console.log('checking'); $&"));
    if ((await replay()).stdout.includes('is still there')) survived++;
  }
  t.ok(survived >= sized(1, 9), `the failure survived ${survived} edits`);
});

t.test('a hunt that passes leaves nothing on disk, and says what fired', async (t) => {
  const cwd = temporaryFolder();
  const passed = await weft(
    ['hunt', packagePath('scenarios/keep-alive/fixed.yaml'), '--seeds', '1..4', '--jobs', '1'],
    { cwd },
  );
  t.match(passed, {
    status: 0,
    stdout:
      /tried 4 seeds .*: 0 failed, 0 inconclusive\nfrom seed 1, on \d separate boot.*\nfaults fired: latency \d+\n\d of 7 sites met a fault.*\n(.*\n)*passed/,
  });
  t.same(readdirSync(join(cwd, '.weft')), ['.gitignore']);
});

t.test('the failure is that of the lowest failing seed, whatever the number of jobs', async (t) => {
  const all = await hunt('--seeds', '20..90', '--keep-going', '--', 'sh', '-c', DICE);
  t.equal(all.summary.runs, 71);
  t.same(all.summary.causes.map(({ reason }) => reason.split(': ')[1]).sort(), ['seven', 'three']);
  for (const jobs of ['1', '3']) {
    const { summary } = await hunt('--seeds', '20..90', '--jobs', jobs, '--', 'sh', '-c', DICE);
    t.equal(summary.failure.seed, all.summary.causes[0].seed, `${jobs} jobs`);
  }
});

t.test('--match hunts for one symptom, and the report goes to JUnit as text', async (t) => {
  const junit = join(temporaryFolder(), 'junit.xml');
  const script = DICE.replace('echo seven', "printf 'seven <&\\033>\\n'");
  const flags = ['--seeds', '1..200', '--match', '^sev', '--junit', junit];
  const { status, summary } = await hunt(...flags, '--', 'sh', '-c', script);
  t.equal(status, 1);
  t.match(summary.failure.reason, 'seven');
  t.match(readFileSync(junit, 'utf8'), /failures="1".*<failure message="[^"]*seven &#60;&#38;/s);
  t.match(await hunt('--match', '(', '--', 'true'), { status: 2, stderr: '--match: Invalid regular expression' });
});

t.test('a hunt in which no fault can fire is inconclusive', async (t) => {
  const { status, stdout } = await hunt('--seeds', '1..3', '--chaos', 'reset', '--', 'true');
  t.equal(status, 3);
  t.match(stdout, '0 failed, 3 inconclusive');
});

t.test('--crash-points finds the missing fsync, and nothing once it is there', async (t) => {
  const saver = (sync) => `if [ -e state ] && [ "$(cat state)" != saved ]; then echo FAIL: torn; exit 1; fi
    echo saved > new; ${sync} mv new state; sync .`;
  const torn = await hunt('--crash-points', '--seeds', '1..100', '--', 'sh', '-c', saver(''));
  t.match(torn, {
    status: 1,
    stdout: /FAIL: torn.*Just after node0's .* node0 loses power.*the last power cut:\n +(undid|left )/s,
  });
  const sound = await hunt('--crash-points', '--', 'sh', '-c', saver('sync new;'));
  t.match(sound, { status: 0, stdout: /there are \d+ crash points\n.*power-loss \d+/ });
});

t.test('--match counts a line that the scenario forbids too, and the reason for a failure', async (t) => {
  const nodes = [{ program: 'sh', args: ['-c', 'echo paid twice; exit 3'], workload: true }];
  const forbidding = writeScenario({ nodes, checks: { logs: [{ never: 'twice' }] } });
  t.equal((await hunt(forbidding, '--seeds', '1..2', '--no-shrink', '--match', '^paid')).status, 1);
  t.equal((await hunt(writeScenario({ nodes }), '--seeds', '1..2', '--no-shrink', '--match', 'status 3')).status, 1);
});

t.test('--match does not pass when every seed fails in another way', async (t) => {
  const ended = await hunt('--seeds', '1..3', '--match', 'symptom', '--', 'sh', '-c', 'echo no config; exit 1');
  t.match(ended, { status: 3, stdout: /failed without the symptom: .*no config/ });
});

t.test('chaos aims at calls that come late in a quiet run', async (t) => {
  const late = 'if [ -e data ]; then test -s data || exit 1; fi; sleep 600; echo x > data';
  const ended = await hunt('--seeds', '1..100', '--chaos', 'kill', '--no-shrink', '--', 'sh', '-c', late);
  t.match(ended, { status: 1, stdout: /Just (before|after) node0's/ });
  t.notMatch(ended.stdout, 'shrunk');
});

t.test('a seed that is stuck in a busy loop is named, and counted when the hunt ends', async (t) => {
  const hunting = startCommand([...WEFT, 'hunt', '--seed', '7', '--', 'sh', '-c', 'until [ -e flag ]; do :; done'], {
    cwd: temporaryFolder(),
  });
  await hunting.printed(/seed 7 has taken/, 'stderr');
  hunting.child.kill('SIGINT');
  t.match(await hunting.ended, { status: 3, stdout: /1 inconclusive.*cut short:\n +seed 7 .*node0: sh /s });
});
