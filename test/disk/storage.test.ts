import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readBytes } from '../../src/disk/bytes.ts';
import { temporaryFolder } from '../support/folders.ts';
import { createDisk, drive, runLengths } from './model.ts';

const LARGE = 'L'.repeat(5 * 2 ** 20);
const tree = (folder) => readdirSync(folder, { recursive: true }).sort();

t.test('guests see neither run folders nor special files, and names come sorted', async (t) => {
  const folder = temporaryFolder({ b: '', a: '', '.weft/run': '', 'out/log': '' });
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const disk = createDisk({ folder, storage: { hiddenPaths: [join(folder, 'out')] } });
  t.same(disk.list(), ['a', 'b']);
  t.equal(disk.inode('out'), undefined);
});

t.test('a moved project shows at its old path, with the same inode numbers and the recorded dates', async (t) => {
  const dates = new Map([['/gone/project/lib/main.js', 5n]]);
  const [first, second] = [1, 2].map((time) => {
    const host = temporaryFolder({ 'lib/main.js': 'code' });
    utimesSync(join(host, 'lib/main.js'), time, time);
    return createDisk({ folder: '/gone/project', storage: { rootMap: { guest: '/gone/project', host }, dates } });
  });
  const facts = ({ number, modifiedNs }) => [number, modifiedNs];
  t.same(facts(first.inode('lib/main.js')), facts(second.inode('lib/main.js')));
  t.same(first.list('/gone'), ['project']);
  t.equal(first.read('lib/main.js'), 'code');
  t.same(Object.keys(first.storage.sightings().files), ['/gone/project/lib/main.js']);
});

t.test('a cloned world on a forked storage goes its own way, and outlives the original', async (t) => {
  const disk = createDisk();
  const contents = { small: 'small', large: LARGE, mapped: 'mapped' };
  for (const [name, text] of Object.entries(contents)) disk.write(name, text);
  disk.storage.exposeBlob(disk.inode('mapped').blob, true);
  const copy = drive(
    structuredClone(disk.files),
    disk.storage.fork(temporaryFolder(), { shared: new Set([disk.inode('mapped')?.blob]), private: new Map() }),
    disk.folder,
  );
  for (const [name, text] of Object.entries(contents)) {
    disk.write(name, '1', 0);
    copy.write(name, '2', 1);
    t.equal(runLengths(disk.read(name)), runLengths(`1${text.slice(1)}`));
  }
  disk.storage.dispose();
  for (const [name, text] of Object.entries(contents)) {
    t.equal(runLengths(copy.read(name)), runLengths(`${text[0]}2${text.slice(2)}`));
  }
});

t.test('a fork copies a vast sparse file without reading its holes', async (t) => {
  const disk = createDisk();
  disk.write('sparse', 'end', 2 ** 40);
  const copy = drive(
    structuredClone(disk.files),
    disk.storage.fork(temporaryFolder(), { shared: new Set([disk.inode('mapped')?.blob]), private: new Map() }),
    disk.folder,
  );
  copy.write('sparse', '!');
  t.equal(Buffer.from(readBytes(copy.storage, copy.inode('sparse'), 2 ** 40, 9)).toString(), 'end!');
});

t.test('the export holds what was written or moved, and nothing that was only read', async (t) => {
  const folder = temporaryFolder({ read: 'r', changed: 'c', 'from/inner': 'i' });
  const disk = createDisk({ folder });
  const out = join(temporaryFolder(), 'disk');
  disk.read('read');
  t.notOk(disk.storage.exportDisk(disk.files, out));
  t.notOk(existsSync(out));

  disk.write('changed', '!');
  disk.write('sparse', 'end', 2 ** 30);
  disk.rename('from', 'to');
  disk.symlink('/nowhere', 'link');
  t.ok(disk.storage.exportDisk(disk.files, out));
  t.same(tree(out + folder), ['changed', 'link', 'sparse', 'to', 'to/inner']);
  t.equal(readFileSync(`${out}${folder}/changed`, 'utf8'), 'c!');
  t.equal(readlinkSync(`${out}${folder}/link`), '/nowhere');
  t.ok(statSync(`${out}${folder}/sparse`).blocks < 1000, 'a hole takes no space');
});

t.test('writing through changes only the named folder, and follows no symlink out of it', async (t) => {
  const folder = temporaryFolder({ 'cover/a': 'A', 'cover/b': 'B', 'cover/stale/x': '', 'safe/file': 'safe' });
  symlinkSync('../safe', join(folder, 'cover/link'));
  const disk = createDisk({ folder });
  disk.write('safe/file', 'changed', 0);
  for (const path of ['cover/link', 'cover/stale/x', 'cover/stale']) disk.remove(path);
  disk.mkdir('cover/link');
  disk.write('cover/link/file', 'new');
  disk.rename('cover/a', 'cover/spare');
  disk.rename('cover/b', 'cover/a');
  disk.rename('cover/spare', 'cover/b');
  t.same(disk.storage.writeThrough({ name: 'a', files: disk.files }, [join(folder, 'cover')]), []);
  t.same(tree(join(folder, 'cover')), ['a', 'b', 'link', 'link/file']);
  t.same(
    ['cover/a', 'cover/b', 'cover/link/file', 'safe/file'].map((path) => readFileSync(join(folder, path), 'utf8')),
    ['B', 'A', 'new', 'safe'],
  );
});
