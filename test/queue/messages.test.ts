import t from 'tap';
import { readAnnouncement, readSeedReport } from '../../src/queue/messages.ts';

t.test('commands, variables and paths in a message are dropped', async (t) => {
  const extra = { program: 'sh', env: { A: 'b' }, writeThrough: ['out'], schedule: { nodes: [] } };
  const survey = { weft: '', cpu: '', files: {} };
  const hashes = { scenarioPath: '', scenarioHash: '', environmentHash: '', survey };
  const plan = { firstSeed: '1', midnightMs: 0, crashPoints: false, snapshots: true, keepGoing: false };
  const report = {
    seed: '1',
    verdict: 'failed',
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
  for (const read of [readAnnouncement(announcement), readSeedReport({ ...report, ...extra })]) {
    for (const name of Object.keys(extra)) t.notOk(name in read || name in (read.options ?? {}), name);
  }
  for (const batch of [null, { first: '2', last: '1' }, { first: '0', last: '99999999999' }, { first: 'x', last: 1 }]) {
    t.throws(() => seedsOf(batch), /not one that this Weft wrote/);
  }
});
