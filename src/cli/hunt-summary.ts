import { counted, section } from '../base/words.ts';
import type { Hunt, HuntOptions } from '../hunt/hunt.ts';
import { Tally } from '../hunt/tally.ts';
import type { Scenario } from '../spec/scenario.ts';
import { printable } from './output.ts';
import { summariseShrunk } from './summary.ts';

export function describeCounts({ runs, failures, inconclusive, others }: Tally, elapsedMs: number): string {
  const without = others > 0 ? `, ${others} failed without the symptom` : '';
  return `${counted(runs, 'seed')} in ${(elapsedMs / 1000).toFixed(1)}s: ${failures} failed, ${inconclusive} inconclusive${without}`;
}

export function summariseHunt(
  { tally, searchMs, failure }: Hunt,
  scenario: Scenario,
  options: Pick<HuntOptions, 'crashPoints' | 'keepGoing'>,
): string[] {
  const fired = [...tally.fired].map(([kind, count]) => `${kind} ${count}`).join(', ');
  const hint = scenario.chaos || options.crashPoints ? '' : ' (--chaos KINDS asks for some)';
  const causes = tally.sortedCauses.map(
    ({ count, first }) => `${counted(count, 'seed')}, from seed ${first.seed}: ${first.reason}`,
  );
  const whyInconclusive = tally.inconclusiveReason ?? 'no run finished; raise --budget';
  const nothingFound = tally.verdict === 'passed' ? 'passed: no failure found' : `inconclusive: ${whyInconclusive}`;
  return [
    `tried ${describeCounts(tally, searchMs)}`,
    `faults fired: ${fired || `none${hint}`}`,
    ...(tally.neverHeld.length > 0 ? [`"sometimes" assertions that never held: ${tally.neverHeld.join(', ')}`] : []),
    ...[...tally.open].map(([known, count]) => `known and still open, in ${counted(count, 'seed')}: ${known}`),
    ...section('causes:', options.keepGoing ? causes : []),
    ...(failure ? ['', ...summariseShrunk(failure)] : [nothingFound]),
  ].map(printable);
}
