import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { temporaryFolder } from '../support/folders.ts';
import { servicesFolder } from '../support/services.ts';
import { sized } from '../support/size.ts';
import { weftExec, weftHunt, weftReplay } from '../support/weft.ts';

const RUNNERS = {
  'node --test': ['node', '--test'],
  Jest: ['node_modules/.bin/jest'],
  Vitest: ['node_modules/.bin/vitest', 'run', '--globals'],
  Mocha: ['node_modules/.bin/mocha', 'planted.test.cjs'],
};
const PLANTED = ['two reads racing', 'sleep and hope', 'a CPU deadline', 'month end', 'time zone', 'a rare draw'];
const MID_MONTH = ['--start-time', '2031-05-14'];

function project() {
  const tests = readFileSync(packagePath('test/hunt/guests/planted.cjs'));
  const cwd = temporaryFolder({
    'planted.test.cjs': tests,
    'package.json': '{}',
    'a.txt': 'a',
    'b.txt': 'b',
    'c.txt': 'c',
  });
  symlinkSync(join(servicesFolder(), 'node_modules'), join(cwd, 'node_modules'));
  return cwd;
}

const shortName = (name) => name.split(' > ').at(-1);

for (const [runner, command] of Object.entries(RUNNERS)) {
  const isHunted = sized(runner === 'Mocha', true);
  if (!isHunted) {
    t.test(`a failure under ${runner} is named by its test`, async (t) => {
      const { result } = await weftExec(command, { cwd: project(), flags: [...MID_MONTH, '--pace', 'even'] });
      t.match(result.reason, /^the test "planted\.test\.cjs > always broken" failed: \S/);
    });
    continue;
  }
  t.test(`each sort of flaky test is found under ${runner}`, async (t) => {
    const flags = [
      '--chaos',
      'flaky',
      '--keep-going',
      '--seeds',
      '1..200',
      ...MID_MONTH,
      ...sized(['--no-shrink'], []),
    ];
    const cwd = project();
    const { summary, stdout } = await weftHunt([...flags, '--', ...command], { cwd, timeoutMs: 900_000 });
    t.strictSame(summary.flaky_tests.map(({ name }) => shortName(name)).sort(), PLANTED.toSorted(), stdout);
    t.match(stdout, /every run[^]*always broken/);
    const { folder } = summary.flaky_tests.find(({ name }) => name.endsWith('month end'));
    t.match((await weftReplay(folder, { cwd })).stdout, /month end" failed[^]*the date is [^]*is reproduced/);
  });
}
