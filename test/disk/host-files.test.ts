// Guests see the host's files as they are, and Weft changes them only as it was asked to.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { openBacking } from '../../src/disk/bytes.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { AS_NOBODY, needs } from '../support/needs.ts';
import { weft, weftExec, weftReplay } from '../support/weft.ts';
import { createDisk, createDisks } from './model.ts';

const modeOf = (...path) => (statSync(join(...path)).mode & 0o777).toString(8);
const textOf = (...path) => readFileSync(join(...path), 'utf8');

t.test('make rebuilds what is stale, and only that', needs('make'), async (t) => {
  const cwd = temporaryFolder({ Makefile: 'out: in folder\n\tcp in out\n', in: 'new', out: 'old', 'folder/file': '' });
  const make = async (dates) => {
    for (const [name, seconds] of Object.entries(dates)) utimesSync(join(cwd, name), seconds, seconds);
    return (await weftExec(['sh', '-c', 'make -s && cat out'], { cwd })).stdout;
  };
  t.equal(await make({ in: 3000, out: 2000, folder: 1000 }), 'new');
  t.equal(await make({ in: 1000 }), 'old');
  t.equal(await make({ folder: 3000 }), 'new');
});

t.test('a replay shows the recorded dates after a fresh checkout, and true ones after an edit', async (t) => {
  const first = temporaryFolder({ 'lib/unread': 'same', 'package.json': '{}' });
  utimesSync(join(first, 'lib/unread'), 1234, 1234);
  const recorded = await weft(
    ['exec', '--seed', '1', '--out', 'run', '--', 'stat', '-c', '%.9Y', 'lib/unread', 'lib', '.'],
    { cwd: first },
  );
  t.match(recorded.stdout, /^1234\.0+\n/);
  const cwd = temporaryFolder();
  cpSync(first, cwd, { recursive: true });
  rmSync(first, { recursive: true });
  t.match(await weftReplay('run', { cwd }), { stdout: recorded.stdout, stderr: 'the digest matches' });
  writeFileSync(join(cwd, 'lib/unread'), 'SAME');
  utimesSync(join(cwd, 'lib/unread'), 5678, 5678);
  t.match(await weftReplay('run', { cwd }), { stdout: /^5678\./, stderr: 'the code has changed: lib/unread' });
});

t.test("a run's own folder changes no date that the next run sees", async (t) => {
  const cwd = temporaryFolder();
  const dateSeen = async (out) =>
    (await weft(['exec', '--seed', '1', '--out', out, '--', 'stat', '-c', '%.9Y', '.'], { cwd })).stdout;
  t.equal(await dateSeen('one'), await dateSeen('two'));
});

t.test('a file that is edited during a run reads as old or as new, and whole', async (t) => {
  const folder = temporaryFolder({ opened: 'old', listed: 'old', large: '' });
  truncateSync(join(folder, 'large'), 20 << 20);
  const disk = createDisk({ folder });
  const open = (name) => openBacking(disk.storage, disk.inode(name));
  for (const name of ['opened', 'large']) open(name);
  disk.inode('listed');
  for (const name of ['opened', 'listed', 'large']) writeFileSync(join(folder, name), 'a longer text');
  t.throws(() => disk.read('large'), /large changed while a guest was reading it/);
  const texts = ['opened', 'listed', 'large'].map((name) => open(name) && disk.read(name));
  t.same(texts, ['old', 'a longer text', 'a longer text']);
  t.equal(disk.storage.sightings().files[join(folder, 'large')], 'changed', 'and no replay takes it for unchanged');
});

t.test('a hunt of npm test replays exactly, though npm keeps a log of each start', needs('npm'), async (t) => {
  const cwd = temporaryFolder({ 'package.json': '{ "scripts": { "test": "exit 1" } }' });
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(packagePath('bin/weft.cjs'), join(cwd, 'node_modules/.bin/weft'));
  const env = { npm_config_cache: temporaryFolder(), npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  const npx = (...args) => runCommand(['npx', 'weft', ...args], { cwd, env });
  t.equal((await npx('hunt', '--seed', '1', '--out', 'found', '--', 'npm', 'test')).status, 1);
  t.match(await npx('replay', 'found'), { stdout: 'the failure is reproduced', stderr: /^$/ });
});

t.test('a preload in NODE_OPTIONS runs in guests, and not in Weft or its jobs', async (t) => {
  const cwd = temporaryFolder({ data: 'mine', 'pre.js': `require('fs').writeFileSync('data', 'preloaded')` });
  const options = { cwd, env: { NODE_OPTIONS: '-r ./pre.js', 'odd.name': 'kept' } };
  const guest = [
    '--',
    'node',
    '-p',
    `[fs.readFileSync('data'), process.env['odd.name'], Object.keys(process.env).filter((name) => /GUEST|COVERAGE/.test(name))].join()`,
  ];
  t.match(await runCommand([packagePath('bin/weft-exec.cjs'), ...guest], options), { stdout: 'preloaded,kept,\n' });
  t.match(
    await runCommand([packagePath('bin/weft.cjs'), 'hunt', '--seed', '1', '--match', 'preloaded', ...guest], options),
    { status: 1 },
  );
  t.equal(textOf(cwd, 'data'), 'mine');
});

function writingThrough(files, count = 1) {
  const folder = temporaryFolder(files);
  const disks = createDisks({ folder, count });
  const follow = () =>
    disks.flatMap(({ storage, files }, at) => storage.writeThrough({ name: 'ab'[at], files }, [join(folder, 'out')]));
  return { out: join(folder, 'out'), disks, follow };
}

t.test("writing through never undoes the user's edits, before or after its own", async (t) => {
  const {
    out,
    disks: [disk],
    follow,
  } = writingThrough({ 'out/early': 'old', 'out/late': 'old', 'out/removed': 'old', 'out/saved': 'old' });
  for (const name of ['early', 'late', 'new']) disk.write(`out/${name}`, '!');
  for (const name of ['removed', 'saved']) disk.remove(`out/${name}`);
  for (const name of ['early', 'saved']) writeFileSync(join(out, name), 'mine');
  t.match(follow().sort(), [/early does not follow a, since it was changed here/, /saved does not follow/]);
  t.equal(textOf(out, 'late'), 'old!');
  for (const name of ['late', 'removed', 'new']) writeFileSync(join(out, name), 'mine');
  disk.write('out/new', 'more');
  follow();
  t.same(
    readdirSync(out).map((name) => textOf(out, name)),
    Array(5).fill('mine'),
  );
});

t.test('writing through follows a file that comes and goes, and a rename that is taken back', async (t) => {
  const {
    out,
    disks: [disk],
    follow,
  } = writingThrough({ 'out/kept': 'text' });
  disk.write('out/temporary', 'x');
  disk.rename('out/kept', 'out/away');
  follow();
  t.same(readdirSync(out), ['away', 'temporary']);
  disk.remove('out/temporary');
  disk.rename('out/away', 'out/kept');
  t.same(follow(), []);
  t.same(
    readdirSync(out).map((name) => [name, textOf(out, name)]),
    [['kept', 'text']],
  );
});

t.test("one node's file never silently replaces or removes another's", async (t) => {
  const {
    out,
    disks: [a, b],
    follow,
  } = writingThrough({ 'out/old': 'old' }, 2);
  a.write('out/report', 'from a');
  b.write('out/report', 'from b');
  a.write('out/old', '!');
  b.remove('out/old');
  t.match(follow(), [/old does not follow b, since a changed it too/, /report does not follow b/]);
  t.same([textOf(out, 'report'), textOf(out, 'old')], ['from a', 'old!']);
});

t.test('writing through does not follow a symlink that the user has put in place of a folder', async (t) => {
  const {
    out,
    disks: [disk],
    follow,
  } = writingThrough({ 'out/inner/file': '', 'elsewhere/mine': 'mine' });
  disk.write('out/inner/new', 'x');
  renameSync(join(out, 'inner'), join(out, 'moved'));
  symlinkSync('../elsewhere', join(out, 'inner'));
  follow();
  t.same(readdirSync(join(out, '../elsewhere')), ['mine']);
});

t.test('writing through keeps modes narrow, and takes a single file', async (t) => {
  const cwd = temporaryFolder({ 'out/key': 'k', 'out/moved': 'm', single: 'old' });
  for (const name of ['key', 'moved']) chmodSync(join(cwd, 'out', name), 0o400);
  const script =
    'mkdir -m 700 out/private; (umask 377; echo s > out/private/secret); touch -d @1000 out/key; mv out/moved out/there; echo new > single';
  succeeded(
    await weftExec(['sh', '-c', script], { cwd, flags: ['--write-through', 'out', '--write-through', 'single'] }),
  );
  t.same(
    ['private', 'private/secret', 'key', 'there'].map((name) => modeOf(cwd, 'out', name)),
    ['700', '400', '400', '400'],
  );
  t.equal(statSync(join(cwd, 'out/key')).mtimeMs, 1_000_000);
  t.equal(textOf(cwd, 'single'), 'new\n');
});

t.test('what the user cannot read moves with its folder, or stays where it was', async (t) => {
  const cwd = temporaryFolder({
    'data/current/db': 'precious',
    'data/current/closed/file': 'too',
    'data/leaving/db': 'stays',
  });
  for (const name of ['current/db', 'current/closed', 'leaving/db']) {
    chmodSync(join(cwd, 'data', name), name.endsWith('db') ? 0 : 0o200);
  }
  const isRoot = process.getuid() === 0;
  if (isRoot) succeeded(await runCommand(['chown', '-R', '65534:65534', cwd]));
  const command = ['--write-through', 'data', '--', 'sh', '-c', 'mv data/current data/backup; mv data/leaving outside'];
  succeeded(await weft(['exec', ...command], { cwd, through: isRoot ? AS_NOBODY : [] }));
  for (const name of ['backup/db', 'backup/closed', 'leaving/db']) chmodSync(join(cwd, 'data', name), 0o700);
  t.same(
    ['backup/db', 'backup/closed/file', 'leaving/db'].map((name) => textOf(cwd, 'data', name)),
    ['precious', 'too', 'stays'],
  );
  t.notOk(existsSync(join(cwd, 'data/current')));
});
