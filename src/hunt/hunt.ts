// A whole hunt: search, shrink the first failure, and write down what was found.
import { rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { nodeCrypto } from '../base/builtins.ts';
import { UsageError } from '../base/errors.ts';
import { onceEach } from '../base/once-each.ts';
import { indented } from '../base/words.ts';
import { describeEvent } from '../faults/describe.ts';
import { createFolder } from '../folder/create.ts';
import { HUNT_FILES } from '../folder/layout.ts';
import { failuresIn } from '../folder/reader.ts';
import { setupFor, type Surroundings } from '../record/surroundings.ts';
import { BOOT_SEEDS, nextMidnightMs } from '../run/schedule.ts';
import type { Decision } from '../run/verdict.ts';
import { DEFAULT_UNTIL_NS } from '../spec/defaults.ts';
import type { Scenario } from '../spec/scenario.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { MILLISECOND } from '../timeline/time.ts';
import type { WorkEnd } from './crew.ts';
import { HUNT_OPTIONS, type HuntSettings } from './options.ts';
import type { HuntPlan } from './plan.ts';
import { type FlakyTest, saveFailures } from './save.ts';
import { type Search, searchLocally } from './search.ts';
import type { ShrunkRun } from './shrink-run.ts';
import { withSymptom } from './symptom.ts';
import { Tally } from './tally.ts';

const DEFAULT_BUDGET_MS = 60_000;

export interface HuntOptions extends Surroundings, HuntSettings {
  signal?: AbortSignal;
  /** Where seeds are tried, if not on this machine's cores. */
  search?(search: Search): Promise<WorkEnd>;
  /** Called once with the live tally, and again with `shrinking` when the search is over. */
  showProgress?(tally: Tally, phase: 'searching' | 'shrinking'): void;
}

export interface Hunt extends Decision {
  firstSeed: bigint;
  /** The date on which its runs start. */
  startTimeNs: bigint;
  /** The failures that earlier hunts saved in its folder. */
  earlier: string[];
  tally: Tally;
  wallMs: number;
  searchMs: number;
  /** Absent if nothing was found and no folder was asked for. */
  folder: string | undefined;
  failure: ShrunkRun | undefined;
  flakyTests: FlakyTest[];
}

/** What a shrunk failure cannot do without, for people. */
export function faultsNeededBy({ schedule, result }: ShrunkRun): string[] {
  const fired = schedule.events.filter(({ id }) => result.firings.some((firing) => firing.id === id && firing.fired));
  return fired.map((event) => describeEvent(event, schedule));
}

export function huntToFile({
  verdict,
  lacks,
  tally,
  firstSeed,
  startTimeNs,
  wallMs,
  searchMs,
  failure,
  flakyTests,
}: Hunt) {
  const coverage = tally.coverage?.summary;
  return {
    verdict,
    lacks,
    start_time: formatStartTime(startTimeNs),
    first_seed: `${firstSeed}`,
    runs: tally.runs,
    forked_runs: tally.forks,
    boots: tally.boots,
    failures: tally.failures,
    inconclusive: tally.inconclusive,
    failures_without_the_symptom: tally.others,
    inconclusive_reasons: tally.sortedDoubts.map(({ count, reports }) => ({
      reason: reports[0].reason,
      count,
      seeds: reports.map(({ seed }) => `${seed}`),
    })),
    cut_short: tally.stuck.map(({ reason, details }) => [reason, ...indented(details)].join('\n')),
    unrepeatable: tally.unrepeatable.map((lines) => lines.join('\n')),
    wall_ms: Math.round(wallMs),
    search_ms: Math.round(searchMs),
    faults_fired: Object.fromEntries(tally.fired),
    sites: coverage && { known: coverage.sites, faulted: coverage.faulted, unfaulted: coverage.unfaulted },
    last_new_behaviour_run: coverage?.lastNewsRun,
    still_finding_new_behaviour: coverage && tally.isStillFinding,
    flaky_tests: flakyTests.map(({ name, failures, runs, saved }) => ({
      name,
      failures,
      runs,
      needs: saved && faultsNeededBy(saved),
      folder: saved?.folder,
    })),
    always_failing_tests: tally.alwaysFailing.map(({ reports }) => reports[0].tests![0]!.name),
    sometimes_never_held: tally.neverHeld,
    open: Object.fromEntries(tally.open),
    causes: tally.sortedCauses.map(({ count, reports: [first] }) => ({
      reason: first.reason,
      count,
      seed: `${first.seed}`,
    })),
    failure: failure && { folder: failure.folder, seed: `${failure.result.seed}`, reason: failure.result.reason },
  };
}

export function planHunt(given: Scenario, options: HuntOptions, hiddenPaths: string[]): HuntPlan {
  const { match, seeds } = options;
  const bounded = { ...given, untilNs: given.untilNs ?? DEFAULT_UNTIL_NS, writeThrough: [] };
  const scenario = match === undefined ? bounded : withSymptom(bounded, match);
  const { transport, attached, environment, userPath } = setupFor(scenario, options, hiddenPaths);
  const setup = { transport, attached, environment, userPath, hiddenPaths };
  return {
    ...Object.fromEntries(Object.entries(options).filter(([key]) => key in HUNT_OPTIONS)),
    scenario,
    setup,
    firstSeed: seeds?.first ?? BigInt(nodeCrypto().randomInt(1, 2 ** 20)) * BOOT_SEEDS + 1n,
    midnightMs: nextMidnightMs(),
  };
}

export async function hunt(scenario: Scenario, options: HuntOptions): Promise<Hunt> {
  if (scenario.allow) throw new UsageError('a hunt is sealed, so it takes no "allow"; run that service as a node');
  const startMs = performance.now();
  const { seeds, signal = new AbortController().signal, jobs = availableParallelism() } = options;
  const folder = createFolder(options.out, `hunt-${scenario.name}`, (old) =>
    rmSync(join(old, HUNT_FILES.summary), { force: true }),
  );
  const earlier = failuresIn(folder);
  const plan = { ...planHunt(scenario, options, [folder]), keptIn: join(folder, `hunted-${process.pid}`) };
  const tally = new Tally();
  const notice = onceEach((text) => options.notice(text));
  const budgetMs = options.budgetMs ?? (seeds?.last !== undefined || plan.crashPoints ? Infinity : DEFAULT_BUDGET_MS);
  let isKept = options.out !== undefined;
  const search: Search = { plan, lastSeed: seeds?.last, budgetMs, jobs, tally, signal, notice };
  try {
    options.showProgress?.(tally, 'searching');
    const end = await (options.search ?? searchLocally)(search);
    const searchMs = performance.now() - startMs;
    isKept ||= tally.failures > 0;
    if (tally.failures > 0) options.showProgress?.(tally, 'shrinking');
    const found: Hunt = {
      ...(await saveFailures(search, folder)),
      firstSeed: plan.firstSeed,
      ...tally.decide(plan.crashPoints ? { ...plan.scenario, chaos: undefined } : plan.scenario, end),
      tally,
      startTimeNs: scenario.startTimeNs ?? BigInt(plan.midnightMs) * MILLISECOND,
      earlier,
      searchMs,
      wallMs: performance.now() - startMs,
      folder: isKept ? folder : undefined,
    };
    writeFileSync(join(folder, HUNT_FILES.summary), `${JSON.stringify(huntToFile(found), null, 2)}\n`, { mode: 0o600 });
    return found;
  } finally {
    await search.finder?.stop();
    rmSync(isKept ? plan.keptIn : folder, { recursive: true, force: true });
  }
}
