import { readFileSync } from 'node:fs';
import t from 'tap';
import { CallLog } from '../../src/faults/call-log.ts';
import { planHunt } from '../../src/hunt/hunt.ts';
import { Hunter } from '../../src/hunt/hunter.ts';
import { Job } from '../../src/hunt/job.ts';
import { setupFor } from '../../src/record/surroundings.ts';
import { resultOf } from '../../src/run/result.ts';
import { Run } from '../../src/run/run.ts';
import { withSeeds } from '../../src/run/schedule.ts';
import { Snapshot } from '../../src/run/snapshot.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { finishRun } from '../support/finish-run.ts';
import { oneTo, sized } from '../support/size.ts';
import { writeCluster } from './cluster.ts';

const quiet = { notice() {} };

t.test('a run from a snapshot has the digest of the same run started cold, on either transport', async (t) => {
  const scenario = { ...loadScenario(writeCluster()), bootSeed: 0n };
  const hunters = [{}, { snapshots: false, transport: 'socket' }].map(
    (options) => new Hunter(planHunt(scenario, { ...quiet, ...options }, []), quiet.notice),
  );
  t.teardown(() => hunters.forEach((hunter) => hunter.dispose()));
  const digests = new Set();
  for (const seed of oneTo(sized(5, 200))) {
    const forked = await hunters[0].try({ seed: BigInt(seed) });
    const cold = await hunters[1].try({ seed: BigInt(seed) });
    t.equal(forked.digest, cold.digest, `seed ${seed}`);
    t.same([seed === 1 || forked.isFork, cold.isFork], [true, false]);
    t.not(forked.verdict, 'failed', forked.reason);
    digests.add(forked.digest);
  }
  t.equal(digests.size, sized(5, 200));
});

t.test('a world that is cloned at any moment ends with the digest of the original', async (t) => {
  const schedule = withSeeds({ ...loadScenario(writeCluster()), seed: 5n, chaos: undefined });
  let limitNs = 0n;
  const original = Run.start(schedule, setupFor(schedule, quiet, []), [{ limitNs: () => limitNs }], new CallLog());
  t.teardown(() => original.dispose());
  const digests = [];
  for (limitNs of [1_234_567n, 215_000_000n, 2_000_000_000n]) {
    await original.drive();
    digests.push((await finishRun(new Snapshot(original, limitNs).fork(schedule, []))).digest);
  }
  limitNs = schedule.untilNs;
  await original.drive();
  t.match(resultOf(original), { verdict: 'passed' });
  t.same(digests, Array(3).fill(resultOf(original).digest));
});

t.test('a job that starts after a run may use every core', async (t) => {
  const coresOf = (pid) => /Cpus_allowed_list:.*/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[0];
  const plan = planHunt(loadScenario(writeCluster()), quiet, []);
  const schedule = withSeeds({ ...plan.scenario, chaos: undefined });
  await finishRun(Run.start(schedule, setupFor(schedule, quiet, []), []));
  const job = new Job(plan, quiet.notice);
  t.teardown(() => job.stop());
  t.equal(coresOf(job.child.pid), coresOf(process.ppid));
});
