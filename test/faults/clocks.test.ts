import t from 'tap';
import { compileGuest } from '../support/c-guest.ts';
import { commandNode } from '../support/nodes.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const waits = compileGuest('test/faults/guests/waits.c');
const FOR_A_WHILE = ['sleep', 'poll', 'timerfd'];
const UNTIL_A_TIME = ['sleep-until', 'timerfd-until', 'signal-at'];

/** What the guest printed, and when it ended on the timeline. */
async function after(action, way) {
  const events = [{ at: '2s', action: { ...action, node: 'a' } }];
  const run = await weftRun(writeScenario({ nodes: [commandNode('a', [waits, way], { workload: true })], events }));
  return [run.log('a'), Math.round(Number(run.result.virtual_time_ns) / 1e8) / 10];
}

t.test('drift slews both clocks, and every wait with them', async (t) => {
  for (const way of [...FOR_A_WHILE, ...UNTIL_A_TIME]) {
    t.same(await after({ type: 'clock_drift', parts_per_million: -500_000 }, way), ['4.000 4.000', 6], way);
    t.same(await after({ type: 'clock_drift', parts_per_million: 250_000 }, way), ['4.000 4.000', 3.6], way);
  }
});

t.test('a step moves only the waits for a time of day', async (t) => {
  const step = { type: 'clock_step', by: '-3s' };
  for (const way of FOR_A_WHILE) t.same(await after(step, way), ['4.000 1.000', 4], way);
  for (const way of UNTIL_A_TIME) t.same(await after(step, way), ['7.000 4.000', 7], way);
  t.match(await after(step, 'cancelled'), [/^ECANCELED (1\.99\d|2\.000) /, 2]);
});

t.test("a machine's boot id outlasts a kill, and not a power cut", async (t) => {
  const nodes = [commandNode('a', ['sh', '-c', 'cat /proc/sys/kernel/random/boot_id; sleep 5'], { workload: true })];
  const events = ['kill', 'power'].map((mode, at) => ({
    at: `${2 * at + 1}s`,
    for: '1s',
    action: { type: 'crash', node: 'a', mode },
  }));
  const [first, second, third] = (await weftRun(writeScenario({ nodes, events }))).log('a').split('\n');
  t.same([second === first, third === first], [true, false]);
});
