import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { repeats } from '../support/repeats.ts';
import { weftRun } from '../support/weft.ts';

t.test('loss and latency delay requests between two nodes, and lose none', async (t) => {
  const run = await repeats(t, 2, (flags) => weftRun(packagePath('scenarios/express/scenario.json'), { flags }));
  t.match(run.log('client'), 'the server has all 20 notes');
  const durationsMs = run
    .log('client')
    .match(/\d+(?= ms)/g)
    .map(Number);
  t.ok(Math.min(...durationsMs) >= 10, 'each request takes a round trip');
  t.ok(Math.max(...durationsMs.slice(1)) >= 200, 'some wait for a retransmission');
});
