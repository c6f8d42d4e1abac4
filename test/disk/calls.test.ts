import { existsSync, linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { mapParallel } from '../support/parallel.ts';
import { oneTo, sized } from '../support/size.ts';
import { weftEval, weftExec } from '../support/weft.ts';

t.test('random sequences of file calls give what they give on the real file system', async (t) => {
  const program = compileGuest('test/disk/guests/random-calls.c');
  const start = () => temporaryFolder({ 'a/a/b': 'deep', 'a/b': 'x'.repeat(5000), b: 'top' });
  await mapParallel(oneTo(sized(8, 200)), async (seed) => {
    const command = [program, `${seed}`, '1500'];
    const expected = succeeded(await runCommand(command, { cwd: start() })).stdout.split('\n');
    const observed = succeeded(await weftExec(command, { cwd: start(), seed })).stdout.split('\n');
    const first = expected.findIndex((line, index) => line !== observed[index]);
    t.equal(observed[first], expected[first], `seed ${seed}`, { line: first });
  });
});

t.test("a guest that overwrites, renames and deletes a folder leaves the host's copy as it was", async (t) => {
  const changed = ['cwd', 'descriptor', 'dots', 'folder', 'hard', 'linked', 'plain', 'protected', 'shared'];
  const names = [...changed, 'private', 'truncated', 'inner/file'];
  const cwd = temporaryFolder(Object.fromEntries(names.map((name) => [`victim/${name}`, 'original'])));
  symlinkSync(join(cwd, 'victim/linked'), join(cwd, 'link-to-file'));
  symlinkSync('victim/inner', join(cwd, 'link-to-folder'));
  const survey = () =>
    readdirSync(cwd, { recursive: true }).map((path) => {
      const status = lstatSync(join(cwd, path));
      return [path, status.mode, status.ctimeMs, status.isFile() && readFileSync(join(cwd, path), 'utf8')];
    });
  const before = survey();
  const run = succeeded(await weftExec([compileGuest('test/disk/guests/vandal.c')], { cwd }));
  t.same(run.stdout.trim().split('\n'), [...changed.map((name) => `victim/${name}`), 'deleted']);
  t.strictSame(survey(), before);
});

t.test('permissions are those of an ordinary user, whoever runs Weft', async (t) => {
  const run = await weftEval(
    `const code = (act) => { try { act(); return 'ok' } catch (error) { return error.code } };
    fs.chmodSync('folder/file', 0o400);
    console.log(code(() => fs.appendFileSync('folder/file', 'x')), code(() => fs.chownSync('folder/file', 0, 0)));
    fs.chmodSync('folder', 0o600);
    console.log(code(() => fs.statSync('folder/file')), code(() => fs.writeFileSync('/proc/new', '')));`,
    { cwd: temporaryFolder({ 'folder/file': '' }) },
  );
  t.equal(run.stdout, 'EACCES EPERM\nEACCES EACCES\n');
});

t.test('what a node wrote is in the run folder, and reaches the host only through --write-through', async (t) => {
  const cwd = temporaryFolder();
  const source = `fs.mkdirSync('cover'); fs.writeFileSync('cover/report', 'public'); fs.writeFileSync('état', 'private')`;
  const run = succeeded(await weftEval(source, { cwd, flags: ['--write-through', 'cover'] }));
  t.same(readdirSync(cwd, { recursive: true }), ['cover', 'cover/report']);
  t.equal(readFileSync(join(run.out, 'disks/node0', cwd, 'état'), 'utf8'), 'private');
  t.match(run.stderr, 'disks');
});

t.test('--write-through says what it changed, and spares other links to a file', async (t) => {
  const cwd = temporaryFolder({ 'cover/report': 'old' });
  linkSync(join(cwd, 'cover/report'), join(cwd, 'link'));
  const { stderr } = await weftExec(['sh', '-c', 'printf new > cover/report'], {
    cwd,
    flags: ['--write-through', 'cover'],
  });
  t.match(stderr, /of yours, only those in \S*cover follow its changes/);
  t.same(readdirSync(join(cwd, 'cover')), ['report']);
  t.same(
    ['cover/report', 'link'].map((path) => readFileSync(join(cwd, path), 'utf8')),
    ['new', 'old'],
  );
});

t.test('Python finds its bytecode caches fresh, so a power cut cannot tear them', needs('python3'), async (t) => {
  const cwd = temporaryFolder({ 'module.py': 'import json' });
  const command = ['env', '-u', 'PYTHONDONTWRITEBYTECODE', 'python3', '-S', '-c', 'import module'];
  succeeded(await runCommand(command, { cwd }));
  const { out } = succeeded(await weftExec(command, { cwd }));
  t.notOk(existsSync(join(out, 'disks', 'node0', cwd)));
});

t.test("the seed decides the order in which the thread pool's file operations complete", async (t) => {
  const source = `for (const name of 'abcd') fs.promises.writeFile(name, name).then(() => process.stdout.write(name))`;
  const cwd = temporaryFolder();
  const order = async (seed) => succeeded(await weftEval(source, { cwd, seed })).stdout;
  const orders = await mapParallel(oneTo(4), order);
  t.ok(new Set(orders).size > 1, `orders: ${orders}`);
  t.equal(await order(1), orders[0]);
});
