import t from 'tap';
import { shellNode } from '../support/nodes.ts';
import { weft, weftEval, weftRun, writeScenario } from '../support/weft.ts';

t.test('the trace shows paths, peers, requests and the names of errors', async (t) => {
  const source = `require('fs').existsSync('/no/such');
    const server = require('http').createServer((_, response) => response.end(() => server.close()));
    server.listen(80, () => require('http').get('http://127.0.0.1/orders/7', { agent: false }, (reply) => reply.resume()));`;
  const { out } = await weftEval(source);
  const { stdout } = await weft(['trace', out]);
  t.match(stdout, 'access("/no/such") = ENOENT');
  t.match(stdout, /connect\(\d+ <TCP \S+ to 127\.0\.0\.1:80.*>\) = EINPROGRESS/);
  t.match(stdout, /read\(\d+ <TCP 127\.0\.0\.1:80 to .*> GET \/orders\/#\) = \d+/);
  t.match(JSON.parse((await weft(['trace', out, '--json', '--kind', 'connect'])).stdout), {
    kind: 'connect',
    socket: /^TCP/,
  });
  t.notMatch((await weft(['trace', out, '--bare'])).stdout, '/no/such');
});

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
