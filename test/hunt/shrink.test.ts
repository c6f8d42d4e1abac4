import { dirname, join } from 'node:path';
import t from 'tap';
import { readJson } from '../support/folders.ts';
import { oneTo } from '../support/size.ts';
import { weft, weftRun, writeScenario } from '../support/weft.ts';

t.test('shrinking keeps only the faults that matter', async (t) => {
  const script = 'if [ -e once ]; then [ -e twice ] && exit 9; : > twice; fi; : > once; sleep 100';
  const kill = (at) => ({ id: `kill-${at}`, at, for: '1s', action: { type: 'crash', node: 'app', mode: 'kill' } });
  const pauses = oneTo(6).map((second) => ({
    at: `${second * 3}s`,
    for: '1s',
    action: { type: 'pause', node: 'app' },
  }));
  const nodes = [{ name: 'app', program: 'sh', args: ['-c', script], workload: true }];
  const run = await weftRun(writeScenario({ nodes, events: [...pauses, kill('10s'), kill('20s'), kill('30s')] }));
  const out = join(dirname(run.out), 'small');
  t.match(await weft(['shrink', run.out, '--out', out]), { status: 1, stdout: 'shrunk from 9 faults to 2' });
  t.same(
    readJson(out, 'schedule.json').events.map(({ id }) => id),
    ['kill-10s', 'kill-20s'],
  );
  t.ok(
    BigInt(readJson(out, 'result.json').virtual_time_ns) < BigInt(run.result.virtual_time_ns),
    'the run is shorter too',
  );
});
