import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { temporaryFolder } from '../support/folders.ts';
import { mapParallel } from '../support/parallel.ts';
import { oneTo, sized } from '../support/size.ts';
import { weft, weftExec, weftReplay, weftRun, writeScenario } from '../support/weft.ts';
import { writeCluster } from './cluster.ts';

const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

// Saves in place, so a kill between the open and the write leaves an empty file.
const SAVER = `const fs = require('node:fs');
if (fs.existsSync('state') && fs.readFileSync('state', 'utf8') === '') throw new Error('the state is empty');
fs.writeFileSync('state', __dirname);
`;

async function failInProject() {
  const events = [{ on: { node: 'app', call: 'write' }, action: { type: 'crash', node: 'app', mode: 'kill' } }];
  const nodes = [{ name: 'app', program: 'node', args: ['saver.cjs'], workload: true }];
  const project = dirname(writeScenario({ nodes, events }, { 'saver.cjs': SAVER }));
  const { status } = await weft(['run', 'scenario.json', '--seed', '1', '--out', 'failure'], { cwd: project });
  if (status !== 1) throw new Error(`the run ended with ${status}`);
  return { project, run: join(project, 'failure'), program: join(project, 'saver.cjs') };
}

t.test('chaos on three nodes replays to the same digest', async (t) => {
  const path = writeCluster();
  await mapParallel(oneTo(sized(2, 200)), async (seed) => {
    const run = await weftRun(path, { seed });
    const again = await weftReplay(seed % 2 ? run.out : join(run.out, 'schedule.json'));
    t.match(again, { status: run.status, stdout: `digest ${run.result.digest}` }, `seed ${seed}`);
    t.match(again.stdout, 'the digest matches');
  });
});

t.test('a run replays after it and its project have moved', async (t) => {
  const { project } = await failInProject();
  const moved = join(temporaryFolder(), 'a much longer name');
  renameSync(project, moved);
  t.match(await weftReplay(join(moved, 'failure')), { status: 1, stdout: 'the failure is reproduced', stderr: /^$/ });
  const apart = join(temporaryFolder(), 'apart');
  cpSync(join(moved, 'failure'), apart, { recursive: true });
  t.match(await weftReplay(apart, { cwd: moved }), { status: 1, stdout: 'the failure is reproduced' });
});

t.test('after an edit, replay says whether the failure is still there, gone, or untested', async (t) => {
  const { run, program } = await failInProject();
  edit(program, (source) => `console.log('looking');\n${source}`);
  t.match(await weftReplay(run), {
    status: 1,
    stdout: 'the failure is still there',
    stderr: 'the code has changed: saver.cjs',
  });
  edit(program, (source) =>
    source.replace("'state', __dirname);", "'new', __dirname); fs.renameSync('new', 'state');"),
  );
  t.match(await weftReplay(run), {
    status: 0,
    stdout: /the failure is gone: the faults still fired in (\d\d+) of \1 runs/,
  });
  writeFileSync(program, '');
  t.match(await weftReplay(run), { status: 3, stdout: 'the faults never fired' });
});

t.test('a replay that diverges names the first differing event', async (t) => {
  const { run } = await failInProject();
  edit(join(run, 'schedule.json'), (text) => text.replace('"before"', '"after"'));
  t.match(await weftReplay(run), {
    status: 4,
    stdout: /first differing event is number \d+\n +recorded: .*\n +replayed: .* write\(\d+\)/,
  });
});

t.test('piped input replays, and inherited values stay out of the run folder', async (t) => {
  const env = { TOKEN: 'hunter2-secret' };
  const run = await weftExec(['sh', '-c', 'tr a-z A-Z; echo ${#TOKEN}'], { input: 'typed\n', env });
  t.equal(run.stdout, 'TYPED\n14\n');
  t.match(await weftReplay(run.out, { env }), { status: 0, stdout: run.stdout, stderr: 'the digest matches' });
  for (const name of ['run.json', 'schedule.json']) t.notMatch(readFileSync(join(run.out, name), 'utf8'), 'hunter2');
  t.match((await weftReplay(run.out)).stderr, 'environment variables have changed: TOKEN');
});

t.test('a folder that is no run, or is damaged or too new, is refused by name', async (t) => {
  t.match(await weftReplay(temporaryFolder()), { status: 2, stderr: 'is not a run folder' });
  t.match(await weftReplay(temporaryFolder({ 'run.json': '{' })), { status: 2, stderr: 'run.json is damaged' });
  t.match(await weftReplay(temporaryFolder({ 'run.json': '{"format":99}' })), { status: 2, stderr: 'upgrade Weft' });
});

t.test('a new name in a folder that a guest lists is a change, and is named', async (t) => {
  const cwd = temporaryFolder({ 'plugins/one': '' });
  const { out } = await weftExec(['ls', 'plugins'], { cwd });
  writeFileSync(join(cwd, 'plugins/two'), '');
  t.match(await weftReplay(out, { cwd }), { status: 0, stderr: `hold other names now: ${cwd}/plugins` });
});
