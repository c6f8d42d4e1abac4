import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { temporaryFolder } from '../support/folders.ts';
import { shellNode } from '../support/nodes.ts';
import { weft, writeScenario } from '../support/weft.ts';
import { assertion } from './cluster.ts';

t.test('a hunt lists the known failures that showed, and what never held', async (t) => {
  const script = `echo panic; ${assertion('sometimes', 'rare', false)}; ${assertion('sometimes', 'usual', true)}`;
  const checks = { assertions: true, logs: [{ never: 'panic' }], known: [{ check: 'logs', match: 'panic' }] };
  const path = writeScenario({ nodes: [shellNode('a', script)], checks });
  const { status, stdout } = await weft(['hunt', path, '--seeds', '1..3', '--jobs', '1'], { cwd: dirname(path) });
  t.equal(status, 0);
  t.match(stdout, /never held: rare\n/);
  t.match(stdout, /still open, in 3 seeds: logs: panic/);
});

t.test("a checker module's failure replays after the project has moved", async (t) => {
  const checks = { module: 'check.mjs', final: { command: ['true'] } };
  const files = { 'check.mjs': 'export const check = () => "wrong total";' };
  const project = dirname(writeScenario({ nodes: [shellNode('a', 'true')], checks }, files));
  await weft(['run', 'scenario.json', '--seed', '1', '--out', 'run'], { cwd: project });
  const moved = join(temporaryFolder(), 'moved');
  renameSync(project, moved);
  t.match(await weft(['replay', 'run'], { cwd: moved }), { status: 1, stdout: /module: wrong total/ });
});
