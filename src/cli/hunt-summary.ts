import { shown } from '../base/quote.ts';
import { counted, indented, listed, section, shortList } from '../base/words.ts';
import { percent } from '../faults/probability.ts';
import type { Explanation } from '../folder/format.ts';
import { faultsNeededBy, type Hunt, type HuntOptions } from '../hunt/hunt.ts';
import type { FlakyTest } from '../hunt/save.ts';
import { type Cause, Tally } from '../hunt/tally.ts';
import { describeExplanation } from '../report/diagnosis.ts';
import type { Scenario } from '../spec/scenario.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { printable } from './output.ts';
import { summariseShrunk } from './summary.ts';

const REASONS_SHOWN = 5;
const SITES_SHOWN = 8;
const NO_FAULT_NEEDED = "only its seed's random values or order of threads";
const UNEVEN_PACE_NEEDED = "its seed's uneven pace";

export function describeProgress(tally: Tally, elapsedMs: number): string {
  const coverage = tally.coverage?.summary;
  return (
    describeCounts(tally, elapsedMs) + (coverage ? `; ${coverage.faulted} of ${coverage.sites} sites met a fault` : '')
  );
}

function describeSites(tally: Tally, hasFailed: boolean): string[] {
  if (!tally.coverage) return [];
  const { sites, faulted, unfaulted, lastNewsRun } = tally.coverage.summary;
  if (sites === 0) return [];
  const counts = `${faulted} of ${counted(sites, 'site')} met a fault`;
  if (hasFailed) return [counts];
  const news = tally.isStillFinding
    ? `new behaviour was still appearing in run ${lastNewsRun}, so a longer hunt may find more`
    : `nothing new has appeared ${lastNewsRun > 0 ? `since run ${lastNewsRun}` : 'under the faults'}`;
  return [
    `${counts}; ${news}`,
    ...section('no fault met these, which hunt.json lists too:', shortList(unfaulted, SITES_SHOWN)),
  ];
}

function describeFlakyTest({ name, failures, runs, saved }: FlakyTest): string[] {
  const rate = `${percent(Number((failures / runs).toPrecision(2)))} (${failures} of ${runs})`;
  const needs =
    saved &&
    (faultsNeededBy(saved).join(' ') || (saved.schedule.pace === 'even' ? NO_FAULT_NEEDED : UNEVEN_PACE_NEEDED));
  return [
    `${rate.padEnd(20)} ${name}`,
    ...indented(saved ? [`needs: ${needs}`, `weft replay ${shown(saved.folder)}`] : []),
  ];
}

function describeCounts({ runs, failures, inconclusive, others }: Tally, elapsedMs: number): string {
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
  { tally, firstSeed, verdict, lacks, startTimeNs, earlier, searchMs, failure, flakyTests }: Hunt,
  scenario: Scenario,
  options: Pick<HuntOptions, 'crashPoints' | 'keepGoing'>,
  explanation?: Explanation,
): string[] {
  const fired = [...tally.fired].map(([kind, count]) => `${kind} ${count}`).join(', ');
  const hint = scenario.chaos || options.crashPoints ? '' : ' (--chaos KINDS asks for some)';
  const causes = tally.findings
    .filter(({ reports }) => !reports[0].tests)
    .map(({ count, reports: [first] }) => `${counted(count, 'seed')}, from seed ${first.seed}: ${first.reason}`);
  const date = formatStartTime(startTimeNs).slice(0, 10);
  const nothingFound =
    verdict === 'passed' ? `passed: no failure found in runs dated ${date}` : `inconclusive: ${lacks.join('; ')}`;
  return [
    `tried ${describeCounts(tally, searchMs)}`,
    `from seed ${firstSeed}${tally.boots < tally.runs ? `, on ${counted(tally.boots, 'separate boot')}; seeds of one boot share what it drew at random` : ''}`,
    ...(failure ? [] : describeCoverage(tally)),
    `faults fired: ${fired || `none${hint}`}`,
    ...describeSites(tally, failure !== undefined),
    ...(tally.neverHeld.length > 0 ? [`"sometimes" assertions that never held: ${tally.neverHeld.join(', ')}`] : []),
    ...[...tally.open].map(([known, count]) => `known and still open, in ${counted(count, 'seed')}: ${known}`),
    ...(failure ? [] : describeDoubts(tally)),
    ...describeUnrepeatable(tally),
    ...listed('kept from an earlier hunt', earlier.map(shown)),
    ...section('causes:', options.keepGoing ? causes : []),
    ...(failure ? ['', ...summariseShrunk(failure, explanation && describeExplanation(explanation))] : [nothingFound]),
    ...section(
      'tests that failed in every run:',
      tally.alwaysFailing.map(({ reports }) => reports[0].tests![0]!.name),
    ),
    ...section('flaky tests:', options.keepGoing ? flakyTests.flatMap(describeFlakyTest) : []),
  ].map(printable);
}
