import { closeSync, openSync, writeSync } from 'node:fs';
import t from 'tap';
import { EIO } from '../../src/base/errno.ts';
import { beginMapping, endMapping } from '../../src/disk/content.ts';
import { syncInode } from '../../src/disk/sync.ts';
import { DAY, NEVER, SECOND } from '../../src/timeline/time.ts';
import { nextEventNs } from '../../src/timeline/timeline.ts';
import { temporaryFolder } from '../support/folders.ts';
import { createDisk, createDisks, outcomes, runLengths } from './model.ts';

const PAGE_BYTES = 4096;
const folder = temporaryFolder({ old: 'old', pages: 'a'.repeat(2 * PAGE_BYTES), empty: '' });
const [posix, ext4] = ['posix', 'ext4'].map((model) => ({ folder, model, tornWriteProbability: 0 }));
const read = (path) => (disk) => disk.read(path);
const shape = (path) => (disk) => runLengths(disk.read(path));

t.test('a synced file in a synced directory always survives', async (t) => {
  const act = (disk) => {
    disk.mkdir('data');
    disk.write('data/new', 'kept');
    disk.sync('data/new', 'data');
  };
  for (const model of [posix, ext4]) t.same(outcomes(model, act, read('data/new')), ['kept']);
});

t.test("a new file's name is durable with the file, and under posix an older name need not be", async (t) => {
  const act = (disk) => {
    disk.mkdir('older');
    disk.mkdir('data');
    disk.write('data/new', 'kept');
    disk.syncData('data/new');
  };
  const found = (disk) => [disk.read('data/new'), disk.list().includes('older')].join();
  t.strictSame(outcomes(posix, act, found), ['kept,false', 'kept,true']);
  t.strictSame(outcomes(ext4, act, found), ['kept,true']);
});

t.test('fdatasync of an overwrite commits no name, unless it fills a hole', async (t) => {
  const act = (sync, sizeBytes) => (disk) => {
    disk.truncate('pages', sizeBytes);
    disk.sync('pages');
    disk.rename('old', 'moved');
    disk.write('pages', 'b', sizeBytes - 1);
    disk[sync]('pages');
  };
  t.strictSame(outcomes(ext4, act('syncData', PAGE_BYTES), read('moved')), ['old', undefined]);
  t.strictSame(outcomes(ext4, act('syncData', 9 * PAGE_BYTES), read('moved')), ['old']);
  t.strictSame(outcomes(ext4, act('sync', PAGE_BYTES), read('moved')), ['old']);
});

t.test('on ext4 no number of replacing renames commits one', async (t) => {
  const act = (disk) => {
    for (const version of '123') {
      disk.write('next', version);
      disk.rename('next', 'old');
    }
  };
  t.strictSame(outcomes(ext4, act, read('old')), ['1', '2', '3', 'old']);
});

t.test('on ext4 a file that replaced another keeps that data, whatever is appended later', async (t) => {
  const act = (disk) => {
    disk.write('next', 'new');
    disk.rename('next', 'old');
    disk.write('old', '+');
  };
  t.strictSame(outcomes(ext4, act, read('old')), ['new', 'new\0', 'new+', 'old']);
});

t.test('a renamed file is lost when its directory was never synced', async (t) => {
  const act = (disk) => {
    disk.write('next', 'new');
    disk.sync('next');
    disk.rename('next', 'old');
  };
  for (const model of [posix, ext4]) t.same(outcomes(model, act, read('old')), ['new', 'old']);
});

t.test('a rename can persist before the data under posix, but not under ext4', async (t) => {
  const act = (disk) => {
    disk.write('next', 'new');
    disk.rename('next', 'old');
  };
  t.strictSame(outcomes(posix, act, read('old')), ['', '\0\0\0', 'new', 'old']);
  t.strictSame(outcomes(ext4, act, read('old')), ['new', 'old']);
});

t.test('a rename between directories is atomic', async (t) => {
  const act = (disk) => {
    disk.mkdir('to');
    disk.rename('old', 'to/old');
  };
  t.strictSame(
    outcomes(posix, act, (disk) => [disk.read('old'), disk.read('to/old')].join()),
    [',old', 'old,'],
  );
});

t.test('under posix an old file can be in both directories if only its new one was synced', async (t) => {
  const act = (path) => (disk) => {
    disk.mkdir('to');
    disk.write('fresh', 'new');
    disk.sync('fresh');
    disk.rename(path, 'to/file');
    disk.sync('to');
  };
  const both = (path) => (disk) => [disk.read(path), disk.read('to/file')].join();
  t.strictSame(outcomes(posix, act('old'), both('old')), [',old', 'old,old']);
  t.strictSame(outcomes(posix, act('fresh'), both('fresh')), [',new']);
  t.strictSame(outcomes(ext4, act('old'), both('old')), [',old']);
});

t.test('unsynced changes to different directories persist in order', async (t) => {
  const act = (disk) => {
    for (const name of ['a', 'b']) disk.mkdir(name);
    disk.sync('.');
    for (const name of ['a/first', 'b/second']) disk.mkdir(name);
  };
  const names = (disk) => [...disk.list('a'), ...disk.list('b')].join();
  for (const model of [posix, ext4]) t.strictSame(outcomes(model, act, names), ['', 'first', 'first,second']);
});

t.test('a file rewritten in place can come back empty, on ext4 only until the commit after its close', async (t) => {
  const act = (waitNs) => (disk) => {
    disk.truncate('old', 0);
    disk.write('old', 'new');
    disk.close('old');
    disk.wait(waitNs);
  };
  t.strictSame(outcomes(ext4, act(SECOND), read('old')), ['', 'new', 'old']);
  t.strictSame(outcomes(ext4, act(10n * SECOND), read('old')), ['new']);
  t.ok(outcomes(posix, act(10n * SECOND), read('old')).includes(''));
});

t.test('on ext4 an append inside the last block gets its size before its data', async (t) => {
  const act = (disk) => {
    disk.write('old', 'er');
    disk.wait(10n * SECOND);
  };
  t.strictSame(outcomes(ext4, act, read('old')), ['old\0\0', 'older']);
});

t.test('overwritten pages persist in any order', async (t) => {
  const act = (disk) => disk.write('pages', 'b'.repeat(2 * PAGE_BYTES), 0);
  t.same(outcomes(posix, act, shape('pages')), ['a:4096 b:4096', 'a:8192', 'b:4096 a:4096', 'b:8192']);
});

t.test('appends can leave a hole under posix, and only a prefix under ext4', async (t) => {
  const act = (disk) => ['a', 'b'].forEach((letter) => disk.write('empty', letter.repeat(PAGE_BYTES)));
  t.ok(outcomes(posix, act, shape('empty')).includes('0:4096 b:4096'));
  t.strictSame(outcomes(ext4, act, shape('empty')), ['', 'a:4096', 'a:4096 b:4096']);
});

t.test('a torn write ends at a sector', async (t) => {
  const act = (disk) => disk.write('pages', 'b'.repeat(1500), 0);
  t.same(outcomes({ folder, tornWriteProbability: 1 }, act, shape('pages')), ['b:1024 a:7168', 'b:512 a:7680']);
});

t.test('whatever is 30 seconds old has been written back', async (t) => {
  const act = (waitNs) => (disk) => {
    disk.write('new', 'kept');
    disk.wait(waitNs);
  };
  t.strictSame(outcomes(posix, act(30n * SECOND), read('new')), ['kept']);
  t.ok(outcomes(posix, act(29n * SECOND), read('new')).includes(''));
});

t.test('a lying fsync persists nothing, and `alternate` lies every other time', async (t) => {
  const act = (disk) => {
    for (const letter of 'ab') {
      disk.write('empty', letter);
      disk.sync('empty');
    }
  };
  t.ok(outcomes({ ...ext4, fsyncLies: 1 }, act, read('empty')).includes(''));
  t.strictSame(outcomes({ ...ext4, fsyncLies: 'alternate' }, act, read('empty')), ['a', 'a\0']);
});

t.test('pages that an fsync failed to write stay readable, but no later fsync saves them', async (t) => {
  const disk = createDisk({ folder, eioFsync: 1 });
  disk.write('pages', 'b', 0);
  disk.write('pages', 'tail');
  t.equal(disk.sync('pages'), -EIO);
  disk.files.layers[0].faults.eioFsync = 0;
  disk.write('pages', 'c', PAGE_BYTES);
  t.equal(disk.sync('pages'), 0);
  t.equal(disk.read('pages'), `b${'a'.repeat(PAGE_BYTES - 1)}c${'a'.repeat(PAGE_BYTES - 1)}tail`);
  disk.cut();
  t.equal(runLengths(disk.read('pages')), 'a:4096 c:1 a:4095 0:4');
});

function storeThroughMapping(disk, text, offset) {
  const fd = openSync(disk.storage.exposeBlob(disk.inode('pages').blob, true), 'r+');
  writeSync(fd, text, offset);
  closeSync(fd);
}

t.test('stores through a mapping are durable only for the range that was synced', async (t) => {
  const act = (disk) => {
    const file = disk.inode('pages');
    beginMapping(disk.files, disk.storage, file);
    storeThroughMapping(disk, 'b'.repeat(2 * PAGE_BYTES), 0);
    syncInode(disk.files, disk.storage, file, { range: [0, PAGE_BYTES] });
    endMapping(file);
  };
  t.same(outcomes(posix, act, shape('pages')), ['b:4096 a:4096', 'b:8192']);
});

t.test('an idle mapping does not keep the timeline busy, and an old store in it is never lost', async (t) => {
  const disk = createDisk(posix);
  beginMapping(disk.files, disk.storage, disk.inode('pages'));
  disk.wait(DAY);
  t.equal(nextEventNs(disk.files.timeline), NEVER);
  storeThroughMapping(disk, 'b', 0);
  disk.wait(DAY);
  endMapping(disk.inode('pages'));
  t.same(disk.cut().files, []);
  t.equal(runLengths(disk.read('pages')), 'b:1 a:8191');
});

t.test('a power cut empties /dev/shm, spares volumes, and says what it discarded', async (t) => {
  const [first, second] = createDisks({ folder, count: 2, volumes: ['shared'], fsyncLies: 1 });
  first.write('/dev/shm/segment', 'gone');
  first.write('shared/note', 'for all');
  first.write('empty', 'mine');
  first.sync('empty');
  t.equal(second.read('empty'), '');
  t.match(first.cut(), { model: 'posix', files: [{ path: `${folder}/empty`, lostBytes: 4 }] });
  t.same(first.list('/dev/shm'), []);
  t.same([first.read('shared/note'), second.read('shared/note')], ['for all', 'for all']);
});
