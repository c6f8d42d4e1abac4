// The time on one core to a scenario's first failure, guided and blind, as the median of several first seeds.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { paymentsScenario } from '../test/hunt/payments.ts';
import { weftHunt } from '../test/support/weft.ts';

const SEED_STEP = 1_000_003;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: 'string', default: '10' },
    budget: { type: 'string', default: '60s' },
    chaos: { type: 'string' },
  },
});

/** A hunt that finds nothing counts as all the time that it took. */
async function medianSeconds(scenario: string, core: number, flags: string[]) {
  const searches = [];
  for (let count = 0; count < Number(values.seeds); count++) {
    const args = [
      scenario,
      '--seeds',
      `${1 + count * SEED_STEP}..`,
      '--budget',
      values.budget,
      '--no-shrink',
      ...flags,
    ];
    const { summary, stderr } = await weftHunt(args, { through: ['taskset', '-c', `${core}`], timeoutMs: 3_600_000 });
    if (!summary) throw new Error(stderr);
    searches.push({ seconds: summary.search_ms / 1000, runs: summary.runs, isFound: !!summary.failure });
  }
  const { seconds, runs, isFound } = searches.sort((a, b) => a.seconds - b.seconds)[searches.length >> 1]!;
  return { seconds, text: `${isFound ? '' : 'over '}${seconds.toFixed(1)} s, ${runs} runs` };
}

async function main(): Promise<void> {
  const chaos = values.chaos ? ['--chaos', values.chaos] : [];
  console.log('| Scenario | Guided | Blind | Times faster |\n| --- | --- | --- | --- |');
  for (const name of positionals.length > 0 ? positionals : ['2', '3', '4']) {
    const isDepth = /^\d$/.test(name);
    const scenario = isDepth ? paymentsScenario(Number(name)) : resolve(name);
    const [guided, blind] = await Promise.all([
      medianSeconds(scenario, 0, chaos),
      medianSeconds(scenario, 1 % availableParallelism(), [...chaos, '--no-guide']),
    ]);
    const label = isDepth ? `${name} faults deep` : name;
    console.log(`| ${label} | ${guided.text} | ${blind.text} | ${(blind.seconds / guided.seconds).toFixed(1)} |`);
  }
}

void main();
