import t from 'tap';
import { CallLog } from '../../src/faults/call-log.ts';
import { Run } from '../../src/run/run.ts';
import { withSeeds } from '../../src/run/schedule.ts';
import { Snapshot } from '../../src/run/snapshot.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { NEVER } from '../../src/timeline/time.ts';
import { finishRun } from '../support/finish-run.ts';
import { writeScenario } from '../support/weft.ts';
import { EVERYTHING } from './everything.ts';

const script = '"$0" "$1" | tee events | sort; wc events';
const nodes = [{ program: '/bin/sh', args: ['-ec', script, process.execPath, EVERYTHING] }];
const schedule = withSeeds(loadScenario(writeScenario({ seed: 5, nodes })));
const setup = {
  transport: 'mailbox' as const,
  attached: false,
  environment: { PATH: '/usr/bin:/bin' },
  hiddenPaths: [],
  notice: t.comment.bind(t),
};

t.test('a world cloned in mid-run keeps its digest, and so does the original', async (t) => {
  const whole = await finishRun(Run.start(schedule, setup, []));
  t.equal(whole.verdict, 'passed', whole.reason);

  let limitNs = 0n;
  const original = Run.start(schedule, setup, [{ limitNs: () => limitNs }], new CallLog());
  for (const percent of [2n, 20n, 50n, 90n]) {
    limitNs = (whole.virtualTimeNs * percent) / 100n;
    await original.drive();
    t.notOk(original.state.outcome, 'the original is held');
    t.equal(
      (await finishRun(new Snapshot(original, limitNs).fork(schedule, []))).digest,
      whole.digest,
      `a clone made at ${percent}%`,
    );
  }
  limitNs = NEVER;
  t.equal((await finishRun(original)).digest, whole.digest);
});
