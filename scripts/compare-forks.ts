// Forks hunted runs of each scenario at random moments, and compares every fork with the cold run.
import { parseArgs } from 'node:util';
import { planHunt } from '../src/hunt/hunt.ts';
import { Hunter } from '../src/hunt/hunter.ts';
import { loadScenario } from '../src/scenario/load.ts';
import { applyOptions } from '../src/scenario/options.ts';
import { compareForks } from '../test/support/forks.ts';

const FORKS_FOR_A_SEED = 25;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '100' }, chaos: { type: 'string', default: 'all' } },
});

async function compare(path: string): Promise<string> {
  const scenario = applyOptions(loadScenario(path), { chaos: values.chaos });
  const hunter = new Hunter(planHunt(scenario, { notice() {}, snapshots: false }, []), () => {});
  const all = [];
  for (let seed = 1n; all.length < Number(values.runs); seed++) {
    const count = Math.min(FORKS_FOR_A_SEED, Number(values.runs) - all.length);
    const { cold, forks } = await compareForks(await hunter.scheduleOf(seed), count);
    console.error(`seed ${seed} ${cold.verdict}: ${cold.reason}`);
    for (const { atNs, isEqual } of forks) if (!isEqual) console.error(`  the fork at ${atNs} ns differs`);
    all.push(...forks);
  }
  const equal = all.filter(({ isEqual }) => isEqual).length;
  if (equal < all.length) process.exitCode = 1;
  return `${path}: ${equal} of ${all.length} forks equal their cold run, ${all.filter(({ isMidFault }) => isMidFault).length} of them in mid-fault`;
}

async function main(): Promise<void> {
  for (const path of positionals) console.log(await compare(path));
}

if (positionals.length > 0) void main();
else {
  console.error('usage: npm run forks -- SCENARIO... [--runs N] [--chaos KINDS]');
  process.exitCode = 2;
}
