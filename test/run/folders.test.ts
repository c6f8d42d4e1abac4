import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { createFolder } from '../../src/folder/create.ts';
import { temporaryFolder } from '../support/folders.ts';
import { shellNode } from '../support/nodes.ts';
import { weft, weftRun, writeScenario } from '../support/weft.ts';

t.test("--out never overwrites files that are not Weft's", async (t) => {
  const out = temporaryFolder({ 'result.json': 'mine' });
  const path = writeScenario({ nodes: [shellNode('app', 'true', { workload: true })] });
  const refused = await weft(['run', path, '--out', out]);
  t.equal(refused.status, 2);
  t.same(readdirSync(out), ['result.json']);
  t.equal(readFileSync(join(out, 'result.json'), 'utf8'), 'mine');
  const own = (await weftRun(path)).out;
  t.equal((await weft(['run', path, '--out', own])).status, 0);
});

t.test("--out replaces an earlier run's files, and keeps those that the user put among them", async (t) => {
  const cwd = temporaryFolder();
  await weft(['exec', '--seed', '1', '--out', 'run', '--', 'sh', '-c', 'echo x > written; exit 1'], { cwd });
  const mine = ['mine', 'logs/mine.log', 'disks/mine'].map((name) => join(cwd, 'run', name));
  for (const path of mine) writeFileSync(path, 'mine');
  t.equal((await weft(['exec', '--seed', '1', '--out', 'run', '--', 'false'], { cwd })).status, 1);
  t.same(readdirSync(join(cwd, 'run/disks')), ['mine']);
  for (const path of mine) t.equal(readFileSync(path, 'utf8'), 'mine');
});

t.test('nothing replaces a failure that a hunt saved', async (t) => {
  const cwd = temporaryFolder();
  const hunt = (script) => weft(['hunt', '--seed', '1', '--out', 'found', '--', 'sh', '-c', script], { cwd });
  await hunt('exit 7');
  t.match(await hunt('true'), { status: 0, stdout: 'kept from an earlier hunt: found/failure' });
  t.match(await hunt('exit 8'), { status: 1, stdout: 'weft replay found/failure-2' });
  t.match(await weft(['exec', '--out', 'found/failure', '--', 'true'], { cwd }), {
    status: 125,
    stderr: 'a failure that a hunt saved',
  });
  t.match(await weft(['replay', 'found/failure'], { cwd }), { status: 1, stdout: /status 7.*is reproduced/s });
  t.match(await weft(['replay', 'found'], { cwd }), { status: 2, stderr: 'several failures' });
});

t.test('--junit replaces only a report that Weft wrote', async (t) => {
  const cwd = temporaryFolder({ 'mine.xml': '<?xml version="1.0"?>\n<testsuite name="jest"/>' });
  const hunt = (file) => weft(['hunt', '--seed', '1', '--junit', file, '--', 'true'], { cwd });
  t.match(await hunt('mine.xml'), { status: 2, stderr: 'not a report that Weft wrote' });
  t.match(readFileSync(join(cwd, 'mine.xml'), 'utf8'), 'jest');
  for (const time of ['first', 'second']) t.equal((await hunt('weft.xml')).status, 0, time);
});

t.test('--out does not follow a symlink in an earlier run', async (t) => {
  const cwd = temporaryFolder({ 'elsewhere/node0/mine': 'mine' });
  const run = () => weft(['exec', '--seed', '1', '--out', 'run', '--', 'true'], { cwd });
  await run();
  symlinkSync('../elsewhere', join(cwd, 'run/disks'));
  t.equal((await run()).status, 0);
  t.same(readdirSync(join(cwd, 'elsewhere/node0')), ['mine']);
});

t.test("an earlier run's folder does not change the next run", async (t) => {
  const cwd = temporaryFolder({ 'only-file': '' });
  for (const out of ['first', 'second']) {
    t.equal((await weft(['exec', '--seed', '1', '--out', out, '--', 'ls', '-A'], { cwd })).stdout, 'only-file\n');
  }
});

t.test('old runs are pruned, but never a failure or a run that is still going', async (t) => {
  process.chdir(temporaryFolder());
  const deadPid = spawnSync('true').pid;
  function plant(name, pid, result) {
    const folder = createFolder(`.weft/20200101-000000-${name}-${pid}-abcdef`, name);
    if (result) writeFileSync(join(folder, 'result.json'), JSON.stringify(result));
    return folder;
  }
  plant('passed', process.pid, { verdict: 'passed', end: 'exit' });
  plant('killed', deadPid, { verdict: 'inconclusive', end: 'incomplete' });
  plant('killed-hunt', deadPid);
  const kept = [
    plant('failed', deadPid, { verdict: 'failed', end: 'exit' }),
    plant('going', process.pid, { verdict: 'inconclusive', end: 'incomplete' }),
    plant('hunt', deadPid),
  ];
  mkdirSync(join(kept[2], 'failure'));
  for (let count = 0; count < 30; count++) {
    writeFileSync(join(createFolder(undefined, 'new'), 'result.json'), '{ "verdict": "passed", "end": "exit" }');
  }

  const names = readdirSync('.weft');
  t.strictSame(
    names.filter((name) => name.startsWith('2020')).map((name) => join(process.cwd(), '.weft', name)),
    kept,
  );
  t.equal(names.filter((name) => name.includes('-new-')).length, 20 + 1, 'the newest and the twenty before it stay');
});
