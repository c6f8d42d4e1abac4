import t from 'tap';
import { CallLog } from '../../src/faults/call-log.ts';
import { observerOf } from '../../src/observer/observer.ts';
import { setupFor } from '../../src/record/surroundings.ts';
import { Run } from '../../src/run/run.ts';
import { withSeeds } from '../../src/run/schedule.ts';
import { Snapshot } from '../../src/run/snapshot.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { MICROSECOND, SECOND } from '../../src/timeline/time.ts';
import { finishRun } from '../support/finish-run.ts';
import { shellNode } from '../support/nodes.ts';
import { writeScenario } from '../support/weft.ts';
import { askCounter, counter, HTTP } from './cluster.ts';

async function endingOf(run) {
  const { digest, reason, details } = await finishRun(run);
  return { digest, reason, details };
}

// The second round of samples starts at 10 s, and its answers are still on their way 50 µs later.
const MID_ROUND_NS = 10n * SECOND + 50n * MICROSECOND;

for (const [name, source] of Object.entries({ request: HTTP, command: { command: askCounter('{node}') } })) {
  t.test(`a snapshot taken in the middle of a ${name} goes on as the cold run does`, async (t) => {
    const nodes = [counter('a', '--stop-at=9'), shellNode('client', 'sleep 100', { workload: true })];
    const checks = { sample: source, liveness: { progress: '/height', within: '10s' } };
    const schedule = withSeeds(loadScenario(writeScenario({ seed: 1, nodes, checks })));
    const setup = setupFor(schedule, { notice: t.fail }, []);
    const cold = await endingOf(Run.start(schedule, setup, observerOf(schedule)));
    t.match(cold.reason, /^liveness/);

    const snapshot = Run.start(
      schedule,
      setup,
      [...observerOf(schedule), { limitNs: () => MID_ROUND_NS }],
      new CallLog(),
    );
    t.teardown(() => snapshot.dispose());
    await snapshot.drive();
    t.ok(snapshot.state.observer.round, 'a round is open');
    for (let copies = 0; copies < 2; copies++) {
      t.same(await endingOf(new Snapshot(snapshot, MID_ROUND_NS).fork(schedule, observerOf(schedule))), cold);
    }
  });
}
