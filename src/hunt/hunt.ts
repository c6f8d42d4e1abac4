// A whole hunt: search, shrink the first failure, and write down what was found.
import { rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { nodeCrypto } from '../base/builtins.ts';
import { UsageError } from '../base/errors.ts';
import { onceEach } from '../base/once-each.ts';
import { indented } from '../base/words.ts';
import { createFolder, unusedPath } from '../folder/create.ts';
import { HUNT_FILES } from '../folder/layout.ts';
import { failuresIn } from '../folder/reader.ts';
import { setupFor, type Surroundings } from '../record/surroundings.ts';
import { nextMidnightMs } from '../run/schedule.ts';
import type { Origin } from '../run/setup.ts';
import type { Decision } from '../run/verdict.ts';
import { DEFAULT_UNTIL_NS } from '../spec/defaults.ts';
import type { Scenario } from '../spec/scenario.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { MILLISECOND } from '../timeline/time.ts';
import { type ColdStart, confirmFailure } from './confirm.ts';
import type { WorkEnd } from './crew.ts';
import { HUNT_OPTIONS, type HuntSettings } from './options.ts';
import { BOOT_SEEDS, type HuntPlan } from './plan.ts';
import { type Search, searchLocally } from './search.ts';
import { DEFAULT_SHRINK_BUDGET_MS, recordShrunk, shrinkHere, type ShrunkRun } from './shrink-run.ts';
import { withSymptom } from './symptom.ts';
import { Tally } from './tally.ts';

const DEFAULT_BUDGET_MS = 60_000;
/** Shrinking gets as long as the search had, within these bounds. */
const SHORTEST_SHRINK_MS = 10_000;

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
}

export function huntToFile({ verdict, lacks, tally, firstSeed, startTimeNs, wallMs, searchMs, failure }: Hunt) {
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
  const { transport, attached, environment } = setupFor(scenario, options, hiddenPaths);
  const setup = { transport, attached, environment, hiddenPaths };
  return {
    ...Object.fromEntries(Object.entries(options).filter(([key]) => key in HUNT_OPTIONS)),
    scenario,
    setup,
    firstSeed: seeds?.first ?? BigInt(nodeCrypto().randomInt(1, 2 ** 20)) * BOOT_SEEDS + 1n,
    midnightMs: nextMidnightMs(),
  };
}

function originOf({ scenario: { chaos }, match }: HuntPlan, tally: Tally): Origin {
  const failures = tally.sortedCauses[0]?.count ?? 1;
  return { runs: tally.runs, failures, chaos: chaos && { nodes: chaos.nodes, until_ns: `${chaos.untilNs}` }, match };
}

/** The job that found the failure shrinks it, while this process bears it out from a cold start. */
async function saveFailure({ plan, tally, finder, budgetMs, signal }: Search, start: ColdStart, folder: string) {
  const limits = { budgetMs: Math.min(DEFAULT_SHRINK_BUDGET_MS, Math.max(SHORTEST_SHRINK_MS, budgetMs)), signal };
  const { schedule, result } = tally.sortedCauses[0]?.reports[0] ?? {};
  const early = plan.shrink !== false && schedule && result ? finder?.shrink({ schedule, result }, limits) : undefined;
  // It is awaited only if the cold run bears the failure out.
  early?.catch(() => {});
  const confirmed = await confirmFailure(tally, start, folder);
  if (!confirmed || plan.shrink === false) return confirmed;
  const shrunk = confirmed.schedule === schedule ? await early : undefined;
  return recordShrunk(confirmed, shrunk ?? (await shrinkHere(confirmed, start, limits)), start);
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
    const setup = { ...plan.setup, origin: originOf(plan, tally), notice };
    const start = { setup, inputs: [], folder: unusedPath(folder, HUNT_FILES.failure) };
    const found: Hunt = {
      failure: await saveFailure(search, start, folder),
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
