// Hunts each folder's buggy.json, replays what it finds, and gives its fixed.json the same hunt.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { ResultFile } from '../src/folder/format.ts';
import { readJson } from '../test/support/folders.ts';
import { mapParallel } from '../test/support/parallel.ts';
import { oneTo } from '../test/support/size.ts';
import { weftHunt, weftReplay } from '../test/support/weft.ts';

const PATIENT = { timeoutMs: 600_000 };
const BUDGET_FOR_BUGGY = '60s';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { budget: { type: 'string', default: '60s' }, replays: { type: 'string', default: '100' } },
});
const [casesFolder, ...chosen] = positionals;

async function hunt(scenario: string, budget: string) {
  const { stderr, summary } = await weftHunt([scenario, '--budget', budget], PATIENT);
  if (!summary) throw new Error(stderr);
  return summary;
}

async function countReproduced(folder: string): Promise<number> {
  const replays = await mapParallel(oneTo(Number(values.replays)), () => weftReplay(folder, PATIENT));
  return replays.filter(({ stdout }) => stdout.includes('the failure is reproduced')).length;
}

async function tryCase(folder: string): Promise<string[]> {
  const { runs, search_ms, wall_ms, failure } = await hunt(join(folder, 'buggy.json'), BUDGET_FOR_BUGGY);
  const faults = failure && readJson<ResultFile>(failure.folder, 'result.json').faults_fired;
  const reproduced = failure && (await countReproduced(failure.folder));
  const fixed = await hunt(join(folder, 'fixed.json'), values.budget);
  if (reproduced !== Number(values.replays) || fixed.verdict !== 'passed') process.exitCode = 1;
  return [
    `${runs}`,
    failure ? `${(search_ms / 1000).toFixed(1)} s` : 'not found',
    `${((wall_ms - search_ms) / 1000).toFixed(1)} s`,
    `${faults}`,
    `${reproduced} of ${values.replays}`,
    `${fixed.verdict} ${fixed.runs} seeds ${fixed.failure?.reason ?? ''}`,
  ];
}

async function main(): Promise<void> {
  const names = readdirSync(casesFolder!).filter((name) => existsSync(join(casesFolder!, name, 'buggy.json')));
  console.log(
    '| Case | Seeds tried | Time to find | Time to shrink | Faults after shrinking | Replays | The fixed version |',
  );
  console.log('| --- | --- | --- | --- | --- | --- | --- |');
  for (const name of chosen.length > 0 ? chosen : names) {
    console.log(`| ${[name, ...(await tryCase(resolve(casesFolder!, name)))].join(' | ')} |`);
  }
}

if (casesFolder) void main();
else {
  console.error('usage: npm run cases -- FOLDER [CASE...] [--budget FOR-FIXED] [--replays N]');
  process.exitCode = 2;
}
