import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { readRunFolder } from '../../src/folder/reader.ts';
import { runCommand, startCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needsPrivilege } from '../support/needs.ts';
import { descendants, isAlive } from '../support/processes.ts';
import { oneTo, sized } from '../support/size.ts';
import { leftAfterWaiting, waitUntil } from '../support/wait.ts';
import { WEFT, WEFT_EXEC, weftExec } from '../support/weft.ts';

/** Its file is too large for the broker's memory, so it has scratch files. */
const WRITER = 'head -c 8000000 /dev/zero >big; echo written; while :; do date >now; sleep 1; done';

function startWriter(command) {
  const cwd = temporaryFolder();
  const scratch = temporaryFolder();
  const args = [...command, '--out', 'run', '--', 'sh', '-c', WRITER];
  return { ...startCommand(args, { cwd, env: { TMPDIR: scratch } }), out: join(cwd, 'run'), scratch };
}

/** What opening a run folder says about it. */
function describeFolder(out) {
  try {
    return readRunFolder(out).result.reason;
  } catch (error) {
    return error.message;
  }
}

async function killAndCheck(t, { child, ended, scratch }) {
  const processes = descendants(child.pid);
  child.kill('SIGKILL');
  await ended;
  t.strictSame(await leftAfterWaiting(() => processes.filter(isAlive)), [], 'no process survives');
  t.strictSame(await leftAfterWaiting(() => readdirSync(scratch)), [], 'no temporary file stays');
}

t.test('a broker that is killed at any moment leaves nothing but a folder that says it is incomplete', async (t) => {
  for (const moment of oneTo(sized(4, 60))) {
    const broker = startWriter(WEFT_EXEC);
    await waitUntil('the run folder exists', () => existsSync(broker.out), 1);
    // The moments are dense at first, while the folder is still being filled.
    await sleep((moment - 1) ** sized(4, 1.6));
    await killAndCheck(t, broker);
    t.match(describeFolder(broker.out), /incomplete/);
  }
});

t.test('a killed hunt takes its jobs, their guests and their files with it', async (t) => {
  const hunt = startWriter([...WEFT, 'hunt', '--jobs', '2', '--budget', '1h']);
  await waitUntil('a job has scratch files', () => readdirSync(hunt.scratch).length > 0);
  await killAndCheck(t, hunt);
});

// Of /proc/net/unix.
const LISTENING_COLUMN = 3;
const INODE_COLUMN = 6;

t.test('other users can reach neither a running broker nor what it writes', async (t) => {
  const broker = startWriter(['sh', '-c', 'umask 0; exec "$@"', 'sh', ...WEFT_EXEC]);
  await broker.printed(/written/);
  for (const folder of [broker.out, join(broker.scratch, readdirSync(broker.scratch)[0])]) {
    t.equal(statSync(folder).mode & 0o777, 0o700);
  }

  const fds = `/proc/${broker.child.pid}/fd`;
  const inodes = readdirSync(fds).flatMap((fd) => {
    const status = statSync(join(fds, fd), { throwIfNoEntry: false });
    return status?.isSocket() ? `${status.ino}` : [];
  });
  const rows = readFileSync('/proc/net/unix', 'utf8')
    .split('\n')
    .map((line) => line.split(/ +/));
  const ours = rows.filter((row) => inodes.includes(row[INODE_COLUMN]));
  t.ok(ours.length > 0, 'it has Unix sockets');
  t.strictSame(new Set(ours.map((row) => Number(row[LISTENING_COLUMN]))), new Set([0]), 'and none of them listens');
  await killAndCheck(t, broker);
});

t.test('inherited variables do not reach the run folder', async (t) => {
  const run = succeeded(await weftExec(['true'], { env: { API_TOKEN: 'hunter2-hunter2' } }));
  t.equal(spawnSync('grep', ['-r', 'hunter2-hunter2', run.out]).status, 1);
});

const PRIVATE_MOUNTS = ['unshare', '--map-root-user', '--mount'];
const trialMount = [...PRIVATE_MOUNTS, 'mount', '-t', 'tmpfs', 'none', temporaryFolder()];
const canMount = needsPrivilege('a private mount', spawnSync(trialMount[0], trialMount.slice(1)).status === 0);

/** Runs a script with the run folder and scratch files on a disk of this size, and says what is left on it. */
async function onSmallDisk(size, script) {
  const disk = temporaryFolder();
  const kept = temporaryFolder();
  const around = `mount -t tmpfs -o size=${size} none "$TMPDIR" && "$@" >/dev/null; s=$?; cp -r "$TMPDIR/." ${kept}; exit $s`;
  const command = [...WEFT_EXEC, '--seed', '1', '--out', join(disk, 'run'), '--', 'sh', '-c', script];
  const ended = await runCommand([...PRIVATE_MOUNTS, 'sh', '-c', around, 'sh', ...command], { env: { TMPDIR: disk } });
  const left = readdirSync(kept, { recursive: true }).filter((path) => !path.startsWith('run') || /\.new$/.test(path));
  return { ...ended, left, folder: describeFolder(join(kept, 'run')) };
}

t.test("the host's full disk is named, and leaves nothing", canMount, async (t) => {
  const full = /^weft: the host's disk is full/;
  const cases = [
    ...sized(['8k'], ['4k', '8k', '12k', '16k']).map((size) => [size, 'true', full]),
    ['1m', 'head -c 2000000 /dev/zero', full],
    ['1m', 'head -c 8000000 /dev/zero >big', full],
    ...sized([], [['1m', 'head -c 2000000 /dev/zero >small', full]]),
    ['170m', 'cat /dev/zero >endless', /^weft: what guests write would fill the host's disk/],
  ];
  for (const [size, script, stderr] of cases) {
    const { left, ...ended } = await onSmallDisk(size, script);
    t.match(ended, { status: 125, stderr, folder: /incomplete/ }, `${script} on ${size}`);
    t.strictSame(left, []);
  }
});
