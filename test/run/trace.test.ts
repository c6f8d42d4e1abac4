import t from 'tap';
import { shellNode } from '../support/nodes.ts';
import { weft, weftRun, writeScenario } from '../support/weft.ts';

t.test('the trace can be filtered by node, kind and time', async (t) => {
  const events = [{ id: 'nap', at: '1500ms', for: '1ms', action: { type: 'pause', node: 'db' } }];
  const script = 'echo a; sleep 1; echo bc; sleep 1; echo def';
  const nodes = [shellNode('db', script), shellNode('app', script, { workload: true })];
  const { out } = await weftRun(writeScenario({ nodes, events }));
  const traced = await weft(['trace', out, '--node', 'app', '--kind', 'write', '--from', '500ms', '--to', '1.5s']);
  t.match(traced.stdout, /^1\.\d{9} app\/\d+ write\(1\) = 3 bytes:\w+\n$/);
  t.equal((await weft(['trace', out, '--kind', 'fault'])).stdout, '1.500000000 - fault nap\n');
  t.match(await weft(['trace', out, '--node', 'nobody']), { status: 2, stderr: /--node: .*nobody/ });
});
