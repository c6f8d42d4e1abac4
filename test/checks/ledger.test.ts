import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { temporaryFolder } from '../support/folders.ts';
import { sized } from '../support/size.ts';
import { weft } from '../support/weft.ts';

async function hunt(name, seeds, flags = []) {
  const out = join(temporaryFolder(), 'hunt');
  const scenario = packagePath('scenarios/ledger', `${name}.yaml`);
  await weft(['hunt', scenario, '--seeds', seeds, '--no-shrink', '--out', out, ...flags], { timeoutMs: 3_600_000 });
  return JSON.parse(readFileSync(join(out, 'hunt.json'), 'utf8'));
}

const BUGS = {
  'certified-as-executed': /^rejoin: /,
  'hasty-catch-up': /^rejoin: /,
  'send-before-journal': /^safety: .* \/payment /,
};

for (const [name, reason] of Object.entries(BUGS)) {
  t.test(`chaos finds ${name}, by the right check`, async (t) => {
    // Each of the bugs needs a restart, so the quick size spends no seeds on other kinds.
    const { failure } = await hunt(name, '1..100', sized(['--chaos', 'restart', '--until', '80s'], []));
    t.match(failure?.reason, reason);
  });
}

t.test('the correct ledger passes under the same chaos', async (t) => {
  const runs = sized(3, 300);
  const summary = await hunt('correct', `1..${runs}`);
  t.match(summary, { verdict: 'passed', runs, failures: 0 });
  t.ok(summary.inconclusive <= runs / 3);
});
