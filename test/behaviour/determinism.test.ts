import { availableParallelism } from 'node:os';
import t from 'tap';
import { succeeded } from '../support/command.ts';
import { mapParallel } from '../support/parallel.ts';
import { sameRuns } from '../support/repeats.ts';
import { oneTo, sized } from '../support/size.ts';
import { weft, weftExec } from '../support/weft.ts';
import { EVERYTHING, NODES } from './everything.ts';

// More runs than cores, so that the host preempts each of them at different points.
const CROWDED_JOBS = 2 * availableParallelism();

for (const node of NODES) {
  t.test(`a seed decides all that ${node} does, on either transport`, async (t) => {
    const orders = new Set();
    const seedCount = sized(3, 20);
    for (const seed of oneTo(seedCount)) {
      const start = (run) =>
        weftExec([node, EVERYTHING], { seed, flags: ['--transport', run === 1 ? 'socket' : 'mailbox'] });
      const runs = await mapParallel(oneTo(sized(3, 10)), start, CROWDED_JOBS);
      const { stdout } = sameRuns(t, runs, `the runs of seed ${seed}`);
      t.equal(new Set(runs.map((run) => run.stdout)).size, 1, 'and print the same');
      orders.add(stdout.replace(/ .*/g, ''));
    }
    t.ok(orders.size > seedCount / 2, `${seedCount} seeds give ${orders.size} orders of events`);
  });
}

t.test('a run folder replays to the same digest', async (t) => {
  const { out, result } = succeeded(await weftExec([process.execPath, EVERYTHING], { seed: 2n ** 64n - 1n }));
  t.equal(result.seed, '18446744073709551615');
  const replay = await weft(['replay', out]);
  t.equal(replay.status, 0, replay.stderr);
});
