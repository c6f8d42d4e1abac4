import t from 'tap';
import { readJson } from '../support/folders.ts';
import { sized } from '../support/size.ts';
import { weftHunt } from '../support/weft.ts';
import { paymentsScenario } from './payments.ts';

for (const depth of sized([2], [2, 3, 4])) {
  t.test(`a bug ${depth} faults deep in recovery code is found, and shrunk to those`, async (t) => {
    const { summary } = await weftHunt([paymentsScenario(depth), '--seeds', '1..400']);
    t.match(summary.failure?.reason, /paid twice/);
    t.equal(readJson(summary.failure.folder, 'result.json').faults_fired, depth);
  });
}

t.test('one first seed and number of runs give one hunt on any number of jobs', async (t) => {
  const flags = [
    paymentsScenario(2),
    '--seeds',
    sized('1..20', '1..200'),
    '--keep-going',
    '--no-shrink',
    '--start-time',
    '2031-05-14',
  ];
  const told = [];
  for (const jobs of ['1', '3']) {
    const { runs, causes, faults_fired, sites } = (await weftHunt([...flags, '--jobs', jobs])).summary;
    told.push({ runs, causes, faults_fired, sites });
  }
  t.strictSame(told[1], told[0]);
  t.ok(told[0].sites.faulted > 0);
});

t.test('a short pass says which sites met no fault, and that new behaviour was still appearing', async (t) => {
  const { summary, stdout } = await weftHunt([paymentsScenario(4), '--seeds', '1..4']);
  t.equal(summary.verdict, 'passed');
  t.ok(summary.sites.unfaulted.length > 0);
  t.match(stdout, /no fault met/);
  t.match(stdout, /new behaviour/);
});
