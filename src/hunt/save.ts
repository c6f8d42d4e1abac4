// Bears out what a search has found, shrinks it and writes it down.
import { unusedPath } from '../folder/create.ts';
import { HUNT_FILES } from '../folder/layout.ts';
import type { Origin, RunSetup } from '../run/setup.ts';
import { confirmFailure } from './confirm.ts';
import type { Search } from './search.ts';
import { DEFAULT_SHRINK_BUDGET_MS, recordShrunk, shrinkHere, type ShrunkRun } from './shrink-run.ts';
import type { Cause, Tally } from './tally.ts';

/** Shrinking gets as long as the search had, within these bounds. */
const SHORTEST_SHRINK_MS = 10_000;
const MOST_TESTS_SAVED = 12;

export interface FlakyTest {
  name: string;
  failures: number;
  runs: number;
  saved: ShrunkRun | undefined;
}

function originOf({ plan: { scenario, match }, tally }: Search, cause: Cause): Origin {
  const { chaos, pace } = scenario;
  const drawn = chaos && { nodes: chaos.nodes, until_ns: `${chaos.untilNs}`, at_most: chaos.atMost };
  return { runs: tally.runs, failures: cause.count, chaos: drawn, pace, match };
}

const testOf = ({ reports }: Cause) => reports[0].tests?.[0]?.name;
const exactly = (name: string) => `^${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`;

/** A test's failure is saved with all other failing tests as known, so that its replay is about that test alone. */
function setOthersApart(tally: Tally): void {
  const names = tally.sortedCauses.flatMap((cause) => testOf(cause) ?? []);
  for (const cause of tally.sortedCauses) {
    const others = testOf(cause) === undefined ? [] : names.filter((name) => name !== testOf(cause));
    const known = others.map((name) => ({ check: 'test' as const, pattern: exactly(name) }));
    for (const report of known.length > 0 ? cause.reports : []) {
      const { schedule } = report;
      report.schedule = schedule && {
        ...schedule,
        checks: { ...schedule.checks, known: [...(schedule.checks?.known ?? []), ...known] },
      };
    }
  }
}

/** The job that found a failure shrinks it, while this process bears it out from a cold start. */
async function save(search: Search, cause: Cause, parent: string, budgetMs: number, isOnly: boolean) {
  const { plan, tally, finder, signal } = search;
  const notice = (text: string) => search.notice(text);
  const setup: RunSetup = { ...plan.setup, origin: originOf(search, cause), notice };
  const start = { setup, inputs: [], folder: unusedPath(parent, HUNT_FILES.failure) };
  const limits = { budgetMs, signal };
  const { schedule, result, signature } = cause.reports[0];
  const early = plan.shrink !== false && schedule && result ? finder?.shrink({ schedule, result }, limits) : undefined;
  // It is used only if the cold run bears the failure out.
  const settled = early?.catch(() => {});
  const confirmed = await confirmFailure(tally, start, parent, signature, isOnly);
  if (!confirmed && isOnly) await settled;
  if (!confirmed || plan.shrink === false) return confirmed;
  const shrunk = confirmed.schedule === schedule ? await early : undefined;
  return recordShrunk(confirmed, shrunk ?? (await shrinkHere(confirmed, start, limits)), start);
}

/** The first failure, and under `--keep-going` that of each flaky test. */
export async function saveFailures(search: Search, folder: string) {
  const { plan, tally, signal } = search;
  setOthersApart(tally);
  const [first] = tally.sortedCauses;
  const budgetMs = Math.min(DEFAULT_SHRINK_BUDGET_MS, Math.max(SHORTEST_SHRINK_MS, search.budgetMs));
  const failure: ShrunkRun | undefined = first && (await save(search, first, folder, budgetMs, false));
  const flakyTests: FlakyTest[] = [];
  for (const cause of tally.findings) {
    const name = testOf(cause);
    if (name === undefined) continue;
    const isWanted = plan.keepGoing && flakyTests.length < MOST_TESTS_SAVED && !signal.aborted;
    const isSaved = failure?.result.signature === cause.reports[0].signature;
    const saved = isSaved
      ? failure
      : isWanted
        ? await save(search, cause, folder, SHORTEST_SHRINK_MS, true)
        : undefined;
    flakyTests.push({ name, failures: cause.count, runs: tally.testedRuns, saved });
  }
  return { failure, flakyTests };
}
