// Node programs on the simulated network, through the real commands.
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { SECOND } from '../../src/timeline/time.ts';
import { succeeded } from '../support/command.ts';
import { mapParallel } from '../support/parallel.ts';
import { sameAsLinux } from '../support/same-as-linux.ts';
import { oneTo } from '../support/size.ts';
import { weftExec, weftRun, writeScenario } from '../support/weft.ts';

const guest = (name) => packagePath(`test/net/guests/${name}.cjs`);
const node = (name, ...args) => [process.execPath, guest(name), ...args];

t.test("Node's sockets behave as on Linux", (t) => sameAsLinux(t, node('sockets')));

t.test('a stream arrives whole through loss, latency and a bandwidth limit', async (t) => {
  const flags = ['--net', 'latency=exp:5ms,loss=0.2,bandwidth=20000000'];
  const [clear, troubled] = await mapParallel([[], flags], (flags) =>
    weftExec(node('sockets', 'echo'), { flags }).then(succeeded),
  );
  t.equal(troubled.stdout, clear.stdout);
  t.ok(BigInt(troubled.result.virtual_time_ns) > BigInt(clear.result.virtual_time_ns) + SECOND);
});

t.test('two UDP sends are reordered for some seeds, and the same way for one seed', async (t) => {
  const flags = ['--net', 'latency=uniform:1ms-5ms'];
  const orders = () => mapParallel(oneTo(8), async (seed) => (await weftExec(node('reorder'), { seed, flags })).stdout);
  const first = await orders();
  t.strictSame([...new Set(first)].sort(), ['first second\n', 'second first\n']);
  t.strictSame(await orders(), first);
});

t.test('names resolve to nodes, and nothing else can be reached', async (t) => {
  const idle = { program: process.execPath, args: ['-e', "require('net').createServer((c) => c.end()).listen(80)"] };
  const scenario = writeScenario({
    nodes: [
      { name: 'asker', program: process.execPath, args: [guest('names')], workload: true, start_after: ['a:80'] },
      { name: 'a', ...idle },
      { name: 'b', ...idle },
    ],
    hosts: { 'api.internal': ['a', 'b'] },
  });
  const run = succeeded(await weftRun(scenario));
  t.strictSame(JSON.parse(run.log('asker')), {
    own: ['10.10.0.1'],
    lookup: ['10.10.0.2', '10.10.0.3'],
    resolve: ['10.10.0.2', '10.10.0.3'],
    reverse: ['b'],
    service: 'a',
    unknown: 'ENOTFOUND',
    peer: '10.10.0.1 to 10.10.0.2',
    localhost: 'ECONNREFUSED',
    noNode: ['ENETUNREACH', 'ENETUNREACH'],
  });
  t.equal(run.stderr.split('10.10.0.99:80').length - 1, 1, 'names an unreachable destination once');
});
