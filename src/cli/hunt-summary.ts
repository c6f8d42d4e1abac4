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

function describeCoverage({ runs, crashPoints }: Tally): string[] {
  if (crashPoints === undefined) return [];
  const all = counted(crashPoints, 'crash point');
  return [
    runs < crashPoints ? `only ${runs} of ${all} were tried; --budget and --seeds set the limit` : `there are ${all}`,
  ];
}

function whyInconclusive({ inconclusiveReason, others }: Tally): string {
  if (others > 0) return 'no run passed, and none showed the symptom';
  return inconclusiveReason ?? 'no run finished before the search ended; --budget sets its time';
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
  const other = failure ? undefined : tally.firstOther;
  const nothingFound =
    tally.verdict === 'passed' ? 'passed: no failure found' : `inconclusive: ${whyInconclusive(tally)}`;
  return [
    `tried ${describeCounts(tally, searchMs)}`,
    ...(failure ? [] : describeCoverage(tally)),
    `faults fired: ${fired || `none${hint}`}`,
    ...(tally.neverHeld.length > 0 ? [`"sometimes" assertions that never held: ${tally.neverHeld.join(', ')}`] : []),
    ...[...tally.open].map(([known, count]) => `known and still open, in ${counted(count, 'seed')}: ${known}`),
    ...(other ? [`seed ${other.seed} failed without the symptom: ${other.reason}`] : []),
    ...section('cut short:', failure ? [] : tally.unfinished.flatMap((description) => description.split('\n'))),
    ...section('causes:', options.keepGoing ? causes : []),
    ...(failure ? ['', ...summariseShrunk(failure)] : [nothingFound]),
  ].map(printable);
}
