// Each disk fault alone, through `weft run`.
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { compileGuest } from '../support/c-guest.ts';
import { succeeded } from '../support/command.ts';
import { mapParallel } from '../support/parallel.ts';
import { oneTo } from '../support/size.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const crash = (mode = 'power') => ({ at: '3s', for: '1s', action: { type: 'crash', node: 'store', mode } });
// It opens once the log's name is durable, so that only the records are at stake.
const afterSetUp = (faults) => ({
  on: { node: 'store', call: 'fsync', nth: 1, when: 'after' },
  action: { type: 'disk', node: 'store', ...faults },
});

/** The lines that guests/log.cjs prints when it is given these arguments. */
async function log(args, disk, events, seed = 1) {
  const store = {
    name: 'store',
    program: process.execPath,
    args: [packagePath('test/disk/guests/log.cjs'), ...args.split(' ')],
  };
  const run = succeeded(
    await weftRun(writeScenario({ nodes: [store], filesystem: { store: disk }, events }), { seed }),
  );
  return run.log('store').trim().split('\n');
}

const foundBytes = (args, disk, events) =>
  mapParallel(oneTo(4), async (seed) => Number(/found (\d+)/.exec((await log(args, disk, events, seed)).at(-1))[1]));

t.test('a power cut keeps what was synced and may lose the rest, while a kill keeps everything', async (t) => {
  t.same(await foundBytes('3 100 sync', {}, [crash()]), [300, 300, 300, 300]);
  t.ok((await foundBytes('3 100 nosync', {}, [crash()])).some((count) => count < 300));
  t.same(await foundBytes('3 100 nosync', {}, [crash('kill')]), [300, 300, 300, 300]);
});

t.test('a power cut can lose a store through a mapping that mprotect made writable', async (t) => {
  const nodes = [{ name: 'store', program: compileGuest('test/disk/guests/late-writable.c') }];
  const scenario = writeScenario({ nodes, events: [crash()] });
  const found = await mapParallel(oneTo(12), async (seed) => succeeded(await weftRun(scenario, { seed })).log('store'));
  t.strictSame([...new Set(found)].sort(), ['Old\n', 'old\n']);
});

t.test('a lying fsync loses acknowledged records', async (t) => {
  const found = await foundBytes('3 100 sync', {}, [afterSetUp({ fsync_lies: true }), crash()]);
  t.ok(found.some((count) => count < 300));
});

t.test('a torn write ends at a sector', async (t) => {
  for (const count of await foundBytes('1 3000 nosync', { torn_write_probability: 1 }, [crash()])) {
    t.ok(count > 0 && count < 3000 && count % 512 === 0, `${count} bytes are left`);
  }
});

t.test('a full disk gives a short write and then ENOSPC', async (t) => {
  t.match(await log('3 100 nosync', { enospc_after_bytes: 150 }, []), [/^wrote 100/, /^wrote 50/, 'write ENOSPC']);
});

t.test('a slow disk delays each operation', async (t) => {
  t.same(await log('1 100 sync', { latency: 'fixed:200ms' }, []), ['wrote 100 in 400 ms']);
});

t.test('reads, writes and fsyncs can fail with EIO', async (t) => {
  t.same(await log('1 100 sync', { eio_write: 1 }, []), ['write EIO']);
  t.match(await log('1 100 sync', { eio_read: 1 }, [crash()]), [/^wrote/, 'read EIO']);
  t.same(await log('1 100 sync', {}, [afterSetUp({ eio_fsync: 1 }), crash()]), ['fsync EIO', 'found 0']);
});

t.test('a failed fsync is reported once through each descriptor that was open', async (t) => {
  const source = `
    const sync = (fd) => { try { fs.fsyncSync(fd); return 'ok'; } catch (error) { return error.code; } };
    const [first, second] = [fs.openSync('file', 'w'), fs.openSync('file', 'r')];
    fs.writeSync(first, 'data');
    const failed = sync(first);
    setTimeout(() => console.log(failed, ...[first, second, second, fs.openSync('file')].map(sync)), 4000);`;
  const nodes = [{ name: 'store', program: process.execPath, args: ['-e', source] }];
  const events = [{ at: '0s', for: '3s', action: { type: 'disk', node: 'store', eio_fsync: 1 } }];
  t.equal(succeeded(await weftRun(writeScenario({ nodes, events }))).log('store'), 'EIO ok EIO ok ok\n');
});

t.test('nodes share their volumes and nothing else', async (t) => {
  const node = (name, source) => ({ name, program: process.execPath, args: ['-e', source] });
  const writer = node(
    'writer',
    `setTimeout(() => ['own', 'shared/note'].forEach((path) => fs.writeFileSync(path, '')), 1000)`,
  );
  const reader = node(
    'reader',
    `const watcher = fs.watch('shared', (kind, name) => { console.log(name, fs.existsSync('own')); watcher.close() })`,
  );
  const run = succeeded(await weftRun(writeScenario({ nodes: [writer, reader], volumes: ['./shared'] })));
  t.equal(run.log('reader'), 'note false\n');
});
