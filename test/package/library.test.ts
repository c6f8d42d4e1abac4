import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { hunt, replay, run } from '../../src/library/index.ts';
import { SECOND } from '../../src/timeline/time.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { counterProject, FIXED_COUNTER } from '../support/counter-project.ts';
import { temporaryFolder } from '../support/folders.ts';
import { shellNode } from '../support/nodes.ts';

const scenarioOf = (script) => ({ nodes: [shellNode('app', script, { workload: true })] });

t.test('a scenario may be an object, with 64-bit values and paths that start at cwd', async (t) => {
  const cwd = temporaryFolder({ note: 'hello' });
  const seed = 2n ** 64n - 1n;
  const affinity = () => /Cpus_allowed:.*/.exec(readFileSync('/proc/self/status', 'utf8'))[0];
  const before = affinity();
  const result = await run(
    { ...scenarioOf('cat note; sleep 3; date +%Y'), seed },
    { cwd, startTime: '2040-06-01', skew: '-1s' },
  );
  t.match(result, { verdict: 'passed', seed, digest: /^[\da-f]{16}$/ });
  t.equal(result.virtualTimeNs / SECOND, 3n);
  t.equal(result.readLog('app'), 'hello2040\n');
  t.doesNotThrow(() => result.assertPassed());
  t.equal(affinity(), before, "the caller's thread is not pinned");
});

t.test('a hunted failure replays until it is fixed', async (t) => {
  const cwd = counterProject();
  const found = await hunt('counter.json', { cwd, seeds: '1..30', jobs: 1, shrink: false, chaos: ['power-loss'] });
  t.match(found, { verdict: 'failed', failures: 1, failure: { seed: found.causes[0].seed, reason: /SyntaxError/ } });

  const before = await replay(found.failure.folder, { cwd });
  t.match(before, { verdict: 'failed', finding: 'same' });
  t.throws(() => before.assertPassed(), { name: 'AssertionError', message: /SyntaxError.*loses power/s });

  writeFileSync(join(cwd, 'counter.js'), FIXED_COUNTER);
  t.match(await replay(found.failure.folder, { cwd }), { verdict: 'passed', finding: 'gone', changes: [/counter.js/] });
});

t.test("a saved failure's essential files replay in a checkout at another path, checker module included", async (t) => {
  const first = temporaryFolder({
    'check.mjs': `export const check = ({ readLog }) => readLog('app');`,
    note: 'wrong',
  });
  const { reason } = await run(
    { ...scenarioOf('cat note'), checks: { module: 'check.mjs' } },
    { cwd: first, out: 'saved' },
  );
  const cwd = temporaryFolder();
  for (const path of ['check.mjs', 'note', 'saved/run.json', 'saved/schedule.json', 'saved/result.json']) {
    cpSync(join(first, path), join(cwd, path));
  }
  rmSync(first, { recursive: true });
  t.equal(reason, 'module: wrong');
  t.match(await replay('saved', { cwd }), { finding: 'same', reason });
});

t.test('bad input rejects with its cause', async (t) => {
  const cwd = temporaryFolder();
  await t.rejects(run({ nodes: [{ progam: 'sh' }] }, { cwd }), /did you mean "program"/);
  await t.rejects(run(scenarioOf(':'), { cwd, sead: 1 }), /Unknown argument: sead/);
  await t.rejects(run(scenarioOf(':'), { cwd, seed: 2 ** 60 }), /use a bigint/);
  await t.rejects(replay('run', { cwd: join(cwd, 'missing') }), /cwd: .* does not exist/);
});

t.test('an aborted call rejects once Weft has stopped', async (t) => {
  const endless = { ...scenarioOf('while :; do sleep 1; done'), until: 'never' };
  await t.rejects(run(endless, { cwd: temporaryFolder(), signal: AbortSignal.timeout(500) }), { name: 'TimeoutError' });
});

t.test("a test runner's variables do not reach guests", async (t) => {
  const scenario = JSON.stringify({ ...scenarioOf('env'), inherit_env: true });
  const cwd = temporaryFolder({
    // As tap's runner does, it adds itself to every child.
    'runner.cjs': `const { prototype } = require('child_process').ChildProcess, { spawn } = prototype;
      prototype.spawn = function (options) {
        options.envPairs.push('NODE_OPTIONS=--require ' + __filename);
        return spawn.call(this, options);
      };`,
    'test.cjs': `require('${packagePath('dist/library.cjs')}').run(${scenario}).then((run) => console.log(run.readLog('app')));`,
  });
  const env = { NODE_OPTIONS: '--require ./runner.cjs', VITEST_POOL_ID: '1', KEPT: 'yes' };
  const { stdout } = succeeded(await runCommand([process.execPath, 'test.cjs'], { cwd, env }));
  t.strictSame(stdout.match(/^(NODE_OPTIONS|VITEST_POOL_ID|KEPT)=.*/gm), ['KEPT=yes']);
});
