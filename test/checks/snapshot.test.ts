import t from 'tap';
import { CallLog } from '../../src/faults/call-log.ts';
import { judges, setupFor } from '../../src/hunt/record.ts';
import { resultOf } from '../../src/run/result.ts';
import { Run } from '../../src/run/run.ts';
import { withSeeds } from '../../src/run/schedule.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { writeScenario } from '../support/weft.ts';
import { askCounter, counter, HTTP, shell } from './cluster.ts';

async function finish(run) {
  try {
    await run.drive();
    const { digest, reason, details } = resultOf(run);
    return { digest, reason, details };
  } finally {
    run.dispose();
  }
}

for (const [name, source] of Object.entries({ request: HTTP, command: { command: askCounter('{node}') } })) {
  t.test(`a snapshot taken in the middle of a ${name} goes on as the cold run does`, async (t) => {
    const nodes = [counter('a', '--stop-at=9'), shell('client', 'sleep 100', { workload: true })];
    const checks = { sample: source, liveness: { progress: '/height', within: '10s' } };
    const schedule = withSeeds(loadScenario(writeScenario({ seed: 1, nodes, checks })));
    const setup = setupFor(schedule, { notice: t.fail }, []);
    const cold = await finish(Run.start(schedule, setup, judges(schedule)));
    t.match(cold.reason, /^liveness/);

    const snapshot = Run.start(
      schedule,
      setup,
      [...judges(schedule), { limitNs: () => 10_000_050_000n }],
      new CallLog(),
    );
    t.teardown(() => snapshot.dispose());
    await snapshot.drive();
    t.ok(snapshot.state.extensions.observer.round, 'a round is open');
    for (let copies = 0; copies < 2; copies++) t.same(await finish(snapshot.fork(schedule, judges(schedule))), cold);
  });
}
