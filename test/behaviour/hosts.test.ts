// How Weft was started on the host must not show in a run.
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { readJson, temporaryFolder } from '../support/folders.ts';
import { AS_NOBODY, needs, needsPrivilege } from '../support/needs.ts';
import { allowedCpu } from '../support/processes.ts';
import { sameRuns } from '../support/repeats.ts';
import { weftExec } from '../support/weft.ts';
import { EVERYTHING } from './everything.ts';

const cwd = temporaryFolder({ 'everything.cjs': readFileSync(EVERYTHING) });
chmodSync(cwd, 0o755);
const command = ['sh', '-c', 'id && "$0" everything.cjs >/tmp/events && sort /tmp/events', process.execPath];
const reference = weftExec(command, { cwd });

async function makesNoDifference(t, through) {
  sameRuns(t, [await reference, await weftExec(command, { cwd, through })]);
}

t.test('one core gives the digest of several', needs('taskset'), (t) =>
  makesNoDifference(t, ['taskset', '-c', allowedCpu()]),
);

t.test("a default container's seccomp filter changes nothing", (t) =>
  makesNoDifference(t, [compileGuest('test/behaviour/guests/like-docker.c')]),
);

t.test('inherited signal settings change nothing', (t) =>
  makesNoDifference(t, ['env', '--block-signal=SYS,SEGV', '--ignore-signal=USR2,HUP']),
);

t.test("the host's limits and priority change nothing", (t) =>
  makesNoDifference(t, ['prlimit', '--nofile=1024', '--stack=4194304', 'nice']),
);

const asRoot = needsPrivilege('root, to become another user', process.getuid() === 0);

t.test('an ordinary user, with Weft installed elsewhere, gets the digest that root gets', asRoot, async (t) => {
  const home = temporaryFolder();
  for (const part of ['package.json', 'bin', 'dist', 'node_modules/@node-rs']) {
    cpSync(packagePath(part), join(home, part), { recursive: true });
  }
  chmodSync(home, 0o777);
  const out = join(home, 'run');
  const weftExecCopy = [process.execPath, join(home, 'bin/weft-exec.cjs'), '--no-live', '--seed', '1', '--out', out];
  succeeded(await runCommand([...weftExecCopy, '--', ...command], { cwd, through: AS_NOBODY }));
  t.equal(readJson(out, 'result.json').digest, (await reference).result.digest);
});
