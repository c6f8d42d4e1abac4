// What makes a node a machine of its own.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { repeats } from '../support/repeats.ts';
import { oneTo } from '../support/size.ts';
import { WEFT_EXEC, weftExec, weftRun, writeScenario } from '../support/weft.ts';

t.test('four busy nodes take about as long as one', async (t) => {
  const args = ['if=/dev/zero', 'of=/dev/null', 'bs=1', 'count=20000', 'status=none'];
  async function virtualNs(count) {
    const nodes = oneTo(count).map(() => ({ program: 'dd', args, workload: true }));
    return Number(succeeded(await weftRun(writeScenario({ nodes, pace: 'even' }))).result.virtual_time_ns);
  }
  const [one, four] = await Promise.all([virtualNs(1), virtualNs(4)]);
  t.ok(one > 40e6 && four < 1.3 * one, `${four} ns against ${one}`);
});

t.test("a node's shell finds what `program` finds", async (t) => {
  const folder = temporaryFolder({ 'own-tool': '#!/bin/sh\necho found\n' });
  chmodSync(join(folder, 'own-tool'), 0o755);
  const scenario = writeScenario({ nodes: [{ name: 'a', program: 'sh', args: ['-c', 'own-tool'], workload: true }] });
  t.equal((await weftRun(scenario, { env: { PATH: `${folder}:${process.env.PATH}` } })).log('a'), 'found\n');
});

t.test('descriptors above 2 reach the guest, in both directions', async (t) => {
  const exec = `${WEFT_EXEC.join(' ')} --no-live --out run --`;
  const script = `${exec} cat <(echo one) && ${exec} sh -c 'echo two >&3' 3>written && cat written`;
  t.equal(succeeded(await runCommand(['bash', '-c', script], { cwd: temporaryFolder() })).stdout, 'one\ntwo\n');
});

t.test('a loop that takes a lock and counts until another thread acts repeats exactly', async (t) => {
  const program = compileGuest('test/behaviour/guests/lock-loop.c');
  const { stdout, stderr } = await repeats(t, 3, (flags) => weftExec([program], { flags }));
  t.match(stdout, /^stopped after \d+ laps/);
  t.notMatch(stderr, /parked/);
});
