// Real databases are the check against false alarms: on an honest disk they must lose nothing.
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { drawInteger, fate } from '../../src/timeline/fate.ts';
import { findPostgres, needs } from '../support/needs.ts';
import { mapParallel } from '../support/parallel.ts';
import { servicesEnvironment } from '../support/services.ts';
import { oneTo, sized } from '../support/size.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

const CUTS_PER_RUN = 5;

const committer = (name, ...args) => ({
  name,
  program: process.execPath,
  args: [packagePath('test/disk/guests/commits.cjs'), ...args],
  env: servicesEnvironment(),
});

/** Cuts the power around drawn fsyncs of `db`, and once more so that the run has an end. */
function powerCuts(seed, fsyncsBefore, fsyncsBetween) {
  const draw = fate(BigInt(seed), 'cuts');
  return oneTo(CUTS_PER_RUN + 1).map((index) => ({
    on: {
      node: 'db',
      call: 'fsync',
      nth: fsyncsBefore + index * fsyncsBetween - drawInteger(draw, fsyncsBetween / 2),
      when: draw() < 0.7 ? 'before' : 'after',
    },
    action: { type: 'crash', node: 'db' },
    ...(index <= CUTS_PER_RUN && { for: '100ms' }),
  }));
}

/** Counts the starts that came after a commit, and lists what they found missing or damaged. */
function audit(log) {
  const report = { recoveries: 0, losses: [] };
  let promised = 0;
  for (const line of log.split('\n')) {
    const [word, count] = line.split(' ');
    if (word === 'found' && promised > 0) report.recoveries++;
    if (word === 'damaged:' || (word === 'found' && Number(count) < promised)) {
      report.losses.push(`${line} of ${promised}`);
    }
    if (word === 'found' || word === 'committed') promised = Number(count);
  }
  return report;
}

async function auditRuns(cutCount, logName, scenarioFor) {
  const reports = await mapParallel(oneTo(cutCount / CUTS_PER_RUN), async (seed) => {
    const run = await weftRun(writeScenario(scenarioFor(seed)), { seed });
    return audit(run.log(logName));
  });
  return {
    recoveries: reports.reduce((total, { recoveries }) => total + recoveries, 0),
    losses: reports.flatMap(({ losses }) => losses),
  };
}

function sqlite(cutCount, settings, disk) {
  const nodes = [committer('db', 'sqlite', ...settings.split(' '))];
  return auditRuns(cutCount, 'db', (seed) => ({ nodes, filesystem: { db: disk }, events: powerCuts(seed, 10, 40) }));
}

for (const settings of ['WAL FULL', 'DELETE EXTRA']) {
  for (const model of ['posix', 'ext4']) {
    t.test(`SQLite with ${settings} loses no commit to power cuts under ${model}`, async (t) => {
      const cutCount = sized(10, 200);
      t.strictSame(await sqlite(cutCount, settings, { model }), { recoveries: cutCount, losses: [] });
    });
  }
  t.test(`SQLite with ${settings} loses commits when fsync lies`, async (t) => {
    t.not((await sqlite(10, settings, { fsync_lies: true })).losses.length, 0);
  });
}

function postgres(cutCount, faults = []) {
  const bin = findPostgres();
  const script = `[ -d data ] || { ${bin}/initdb -D data -U postgres -A trust --no-locale -N >/dev/null &&
    echo 'host all all samenet trust' >>data/pg_hba.conf && sync; }
    rm -f data/postmaster.pid; exec ${bin}/postgres -D data -h 0.0.0.0 -k '' -c recovery_init_sync_method=syncfs`;
  const nodes = [{ name: 'db', program: 'sh', args: ['-c', script] }, committer('client', 'postgres', 'db')];
  return auditRuns(cutCount, 'client', (seed) => ({
    nodes,
    until: '15s',
    events: [...faults, ...powerCuts(seed, 0, 120)],
  }));
}

t.test('PostgreSQL loses no commit to power cuts', needs('PostgreSQL', findPostgres()), async (t) => {
  const cutCount = sized(5, 100);
  t.strictSame(await postgres(cutCount), { recoveries: cutCount, losses: [] });
});

t.test('PostgreSQL loses commits when fsync lies', needs('PostgreSQL', findPostgres()), async (t) => {
  const lies = { on: { node: 'db', call: 'fsync', nth: 20 }, action: { type: 'disk', node: 'db', fsync_lies: true } };
  t.not((await postgres(10, [lies])).losses.length, 0);
});
