import { shown } from '../base/quote.ts';
import { counted, indented, listed, section, shortList } from '../base/words.ts';
import type { Hunt, HuntOptions } from '../hunt/hunt.ts';
import { type Cause, Tally } from '../hunt/tally.ts';
import type { Scenario } from '../spec/scenario.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { printable } from './output.ts';
import { summariseShrunk } from './summary.ts';

const REASONS_SHOWN = 5;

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

function describeSeeds({ count, reports }: Cause): string {
  const seeds = reports.map(({ seed }) => seed).join(', ');
  return `${count === 1 ? 'seed' : 'seeds'} ${seeds}${count > reports.length ? ` and ${count - reports.length} more` : ''}`;
}

/** The runs that showed nothing, and why. */
export function describeDoubts(tally: Tally): string[] {
  const doubts = tally.sortedDoubts.map((doubt) => `${describeSeeds(doubt)}: ${doubt.reports[0].reason}`);
  const stuck = tally.stuck.slice(0, REASONS_SHOWN).flatMap(({ reason, details }) => [reason, ...indented(details)]);
  return [
    ...(tally.firstOther
      ? [`seed ${tally.firstOther.seed} failed without the symptom: ${tally.firstOther.reason}`]
      : []),
    ...section('inconclusive runs:', shortList(doubts, REASONS_SHOWN)),
    ...section('cut short:', stuck),
  ];
}

export function describeUnrepeatable({ unrepeatable }: Tally): string[] {
  return unrepeatable.flatMap(([first, ...more]) => [first!, ...indented(more)]);
}

export function summariseHunt(
  { tally, firstSeed, verdict, lacks, startTimeNs, earlier, searchMs, failure }: Hunt,
  scenario: Scenario,
  options: Pick<HuntOptions, 'crashPoints' | 'keepGoing'>,
): string[] {
  const fired = [...tally.fired].map(([kind, count]) => `${kind} ${count}`).join(', ');
  const hint = scenario.chaos || options.crashPoints ? '' : ' (--chaos KINDS asks for some)';
  const causes = tally.sortedCauses.map(
    ({ count, reports: [first] }) => `${counted(count, 'seed')}, from seed ${first.seed}: ${first.reason}`,
  );
  const date = formatStartTime(startTimeNs).slice(0, 10);
  const nothingFound =
    verdict === 'passed' ? `passed: no failure found in runs dated ${date}` : `inconclusive: ${lacks.join('; ')}`;
  return [
    `tried ${describeCounts(tally, searchMs)}`,
    `from seed ${firstSeed}${tally.boots < tally.runs ? `, on ${counted(tally.boots, 'separate boot')}; seeds of one boot share what it drew at random` : ''}`,
    ...(failure ? [] : describeCoverage(tally)),
    `faults fired: ${fired || `none${hint}`}`,
    ...(tally.neverHeld.length > 0 ? [`"sometimes" assertions that never held: ${tally.neverHeld.join(', ')}`] : []),
    ...[...tally.open].map(([known, count]) => `known and still open, in ${counted(count, 'seed')}: ${known}`),
    ...(failure ? [] : describeDoubts(tally)),
    ...describeUnrepeatable(tally),
    ...listed('kept from an earlier hunt', earlier.map(shown)),
    ...section('causes:', options.keepGoing ? causes : []),
    ...(failure ? ['', ...summariseShrunk(failure)] : [nothingFound]),
  ].map(printable);
}
