import t from 'tap';
import { readAnnouncement, readSeedReport, readTrial } from '../../src/queue/messages.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';

const scenario = scenarioFromValue({ nodes: [{ name: 'app', program: 'true' }] }, '/');

t.test('commands, variables and paths in a message are dropped', async (t) => {
  const extra = { program: 'sh', env: { A: 'b' }, writeThrough: ['out'], schedule: { nodes: [] } };
  const survey = { weft: '', cpu: '', files: {} };
  const hashes = { scenarioPath: '', scenarioHash: '', environmentHash: '', survey };
  const plan = { firstSeed: '1', midnightMs: 0, crashPoints: false, snapshots: true, keepGoing: false };
  const report = {
    seed: '1',
    verdict: 'passed',
    faultedSites: [],
    reason: '',
    digest: '',
    fired: [],
    open: [],
    sometimes: {},
    details: [],
    evidence: {},
    isStuck: false,
    wallMs: 0,
  };
  const announcement = { ...hashes, ...plan, ...extra, options: { ...extra } };
  for (const read of [readAnnouncement(announcement), readSeedReport({ ...report, ...extra }, { scenario })]) {
    for (const name of Object.keys(extra)) t.notOk(read[name] ?? read.options?.[name], name);
  }
  const drawn = {
    boot_seed: '0',
    start_time: '2030-01-01',
    events: [{ at: '1s', action: { type: 'pause', node: 'app' } }],
  };
  const { schedule } = readTrial({ seed: '1', drawn: { ...drawn, nodes: [extra] } }, { scenario });
  t.match(schedule, { seed: 1n, nodes: [{ program: 'true' }], events: [{ action: { type: 'pause' } }] });
  for (const trial of [
    null,
    { seed: 'x' },
    { seed: '9'.repeat(20) },
    { seed: '1', drawn: { ...drawn, events: [extra] } },
  ]) {
    t.throws(() => readTrial(trial, { scenario }), /not one that this Weft wrote/);
  }
});
