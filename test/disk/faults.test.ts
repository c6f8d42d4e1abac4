import t from 'tap';
import { drawDelay, injectError, setDiskFaults } from '../../src/disk/faults.ts';
import { temporaryFolder } from '../support/folders.ts';
import { createDisk } from './model.ts';

t.test('a full disk gives a short write, still takes overwrites, and has room again after a delete', async (t) => {
  const disk = createDisk({ enospcAfterBytes: 10 });
  t.equal(disk.write('a', 'x'.repeat(16)), 10);
  t.equal(disk.write('a', 'x'), 0);
  t.equal(disk.write('a', 'yy', 0), 2);
  disk.remove('a');
  t.equal(disk.write('b', 'x'.repeat(10)), 10);
  t.match(disk.files, { layers: [{ hasHit: true }], lastErrorNs: disk.files.timeline.nowNs });
});

t.test('a window counts space from when it opens, and only one that hits has fired', async (t) => {
  const disk = createDisk();
  disk.write('a', 'x'.repeat(100));
  setDiskFaults(disk.files, 'full', { enospcAfterBytes: 3 });
  setDiskFaults(disk.files, 'errors', { eioRead: 1 });
  t.equal(disk.write('a', 'hello'), 3);
  t.equal(disk.write('/dev/shm/a', 'hello'), 5);
  setDiskFaults(disk.files, 'full', undefined);
  t.equal(disk.write('a', 'hello'), 5);
  t.same([...disk.files.firedIds], ['full']);
});

t.test("a file's delays do not depend on other files or on other faults", async (t) => {
  const delays = (disturb) => {
    const disk = createDisk({ eioWrite: 0.5 });
    for (const name of ['a', 'b']) disk.write(name, 'x');
    return [1, 2, 3].map(() => {
      disturb(disk);
      return drawDelay(disk.files, disk.inode('a'), 'write');
    });
  };
  const alone = delays(() => {});
  t.equal(new Set(alone).size, 3);
  t.same(
    delays(({ files, inode }) => [drawDelay(files, inode('b'), 'write'), injectError(files, inode('a'), 'eioWrite')]),
    alone,
  );
});

t.test('a seed gives the same delays wherever the project is', async (t) => {
  const [first, second] = [temporaryFolder(), temporaryFolder()].map((folder) => {
    const disk = createDisk({ folder });
    disk.write('log', 'x');
    return ['.', 'log'].map((path) => drawDelay(disk.files, disk.inode(path), 'fsync'));
  });
  t.same(first, second);
});
