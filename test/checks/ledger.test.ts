import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { scenarioToValue } from '../../src/scenario/keys/scenario.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { sized } from '../support/size.ts';
import { weftHunt, weftRun, writeScenario } from '../support/weft.ts';

const BUGS = {
  'certified-as-executed': /^rejoin: /,
  'hasty-catch-up': /^rejoin: /,
  'send-before-journal': /^safety: .* \/payment /,
};

const pathOf = (name) => packagePath('scenarios/ledger', `${name}.yaml`);

async function hunt(name, seeds) {
  const hunted = await weftHunt([pathOf(name), '--seeds', seeds, '--no-shrink'], { timeoutMs: 3_600_000 });
  return hunted.summary;
}

/** The hasty catch-up also needs a race, which about half of all seeds lose. */
async function afterOneKill(name) {
  const events = [{ at: '12s', for: '15s', action: { type: 'crash', node: 'd', mode: 'kill' } }];
  const scenario = { ...scenarioToValue(loadScenario(pathOf(name))), chaos: undefined, events, until: '70s' };
  for (let seed = 1; ; seed++) {
    const { result } = await weftRun(writeScenario(scenario), { seed });
    if (result.verdict === 'failed' || seed === 8) return result;
  }
}

for (const [name, reason] of Object.entries(BUGS)) {
  t.test(`one kill shows ${name} to the right check`, async (t) => t.match((await afterOneKill(name)).reason, reason));
}

for (const [name, reason] of Object.entries(BUGS).slice(0, sized(1, 3))) {
  t.test(`generic chaos finds ${name}`, async (t) => {
    t.match((await hunt(name, '1..100')).failure?.reason, reason);
  });
}

t.test('the correct ledger passes that kill, and generic chaos', async (t) => {
  const runs = sized(2, 300);
  t.equal((await afterOneKill('correct')).verdict, 'passed');
  t.match(await hunt('correct', `1..${runs}`), { verdict: 'passed', runs, failures: 0 });
});
