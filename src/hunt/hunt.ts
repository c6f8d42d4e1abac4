// A whole hunt: search, shrink the first failure, and write down what was found.
import { rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type * as Api from '../../types/index.d.ts';
import { UsageError, WeftError } from '../base/errors.ts';
import { onceEach } from '../base/once-each.ts';
import { setupFor, type Surroundings } from '../record/surroundings.ts';
import { clearHunt } from '../run/folder/clear.ts';
import { createFolder } from '../run/folder/create.ts';
import { HUNT_FILES } from '../run/folder/layout.ts';
import { DEFAULT_UNTIL_NS } from '../spec/defaults.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { HuntPlan } from './plan.ts';
import { type Search, searchLocally } from './search.ts';
import { DEFAULT_SHRINK_BUDGET_MS, shrinkInto, type ShrunkRun } from './shrink-run.ts';
import { withSymptom } from './symptom.ts';
import { Tally } from './tally.ts';

const DEFAULT_BUDGET_MS = 60_000;

type Switches = Pick<Api.HuntOptions, 'match' | 'keepGoing' | 'crashPoints' | 'snapshots' | 'shrink'>;

export interface HuntOptions extends Surroundings, Switches {
  seeds?: { first: bigint; last: bigint };
  budgetMs?: number;
  jobs?: number;
  signal?: AbortSignal;
  /** Where seeds are tried, if not on this machine's cores. */
  search?(search: Search): Promise<void>;
  /** Called once with the live tally, and again with `shrinking` when the search is over. */
  watch?(tally: Tally, phase: 'searching' | 'shrinking'): void;
}

export interface Hunt {
  tally: Tally;
  wallMs: number;
  searchMs: number;
  /** Absent if nothing was found and no folder was asked for. */
  folder: string | undefined;
  failure: ShrunkRun | undefined;
}

export function huntToFile({ tally, wallMs, searchMs, failure }: Hunt) {
  return {
    verdict: tally.verdict,
    runs: tally.runs,
    failures: tally.failures,
    inconclusive: tally.inconclusive,
    failures_without_the_symptom: tally.others,
    cut_short: tally.unfinished,
    wall_ms: Math.round(wallMs),
    search_ms: Math.round(searchMs),
    faults_fired: Object.fromEntries(tally.fired),
    sometimes_never_held: tally.neverHeld,
    open: Object.fromEntries(tally.open),
    causes: tally.sortedCauses.map(({ count, first }) => ({ reason: first.reason, count, seed: `${first.seed}` })),
    failure: failure && { folder: failure.folder, seed: `${failure.result.seed}`, reason: failure.result.reason },
  };
}

export function planHunt(given: Scenario, options: HuntOptions, hiddenPaths: string[]): HuntPlan {
  const { match, crashPoints = false, snapshots = true, seeds } = options;
  const bounded = { ...given, untilNs: given.untilNs ?? DEFAULT_UNTIL_NS, writeThrough: [] };
  const scenario = match === undefined ? bounded : withSymptom(bounded, match);
  const { transport, attached, environment } = setupFor(scenario, options, hiddenPaths);
  const setup = { transport, attached, environment, hiddenPaths };
  return { scenario, setup, match, crashPoints, snapshots, firstSeed: seeds?.first ?? 1n };
}

export async function hunt(scenario: Scenario, options: HuntOptions): Promise<Hunt> {
  if (scenario.allow) throw new UsageError('a hunt is sealed, so it takes no "allow"; run that service as a node');
  const startMs = performance.now();
  const { seeds, signal = new AbortController().signal, keepGoing = false, jobs = availableParallelism() } = options;
  const folder = createFolder(options.out, `hunt-${scenario.name}`, clearHunt);
  const plan = planHunt(scenario, options, [folder]);
  const tally = new Tally();
  const notice = onceEach((text) => options.notice(text));
  const budgetMs = options.budgetMs ?? (seeds || plan.crashPoints ? Infinity : DEFAULT_BUDGET_MS);
  let failure: ShrunkRun | undefined;
  try {
    options.watch?.(tally, 'searching');
    const search = { plan, lastSeed: seeds?.last, budgetMs, jobs, keepGoing, tally, signal, notice };
    await (options.search ? options.search(search) : searchLocally(search));
    const searchMs = performance.now() - startMs;

    const first = tally.sortedCauses[0]?.first;
    if (first) {
      options.watch?.(tally, 'shrinking');
      const limits = { budgetMs: options.shrink === false ? 0 : DEFAULT_SHRINK_BUDGET_MS, signal };
      const createFailureFolder = () => createFolder(join(folder, HUNT_FILES.failure), scenario.name);
      failure = await shrinkInto(createFailureFolder, first.schedule!, { ...plan.setup, notice }, [], limits);
      if (!failure) {
        throw new WeftError(
          `seed ${first.seed} failed once and not again (${first.reason}); did a file change meanwhile?`,
        );
      }
    }
    const kept = options.out !== undefined || failure !== undefined;
    const found = { tally, searchMs, wallMs: performance.now() - startMs, folder: kept ? folder : undefined, failure };
    writeFileSync(join(folder, HUNT_FILES.summary), `${JSON.stringify(huntToFile(found), null, 2)}\n`, { mode: 0o600 });
    return found;
  } finally {
    if (options.out === undefined && !failure) rmSync(folder, { recursive: true, force: true });
  }
}
