// Spreads seeds over jobs until a failure, the last seed or the end of the budget.
import { LARGEST_SEED } from '../spec/values.ts';
import { earlier } from '../timeline/time.ts';
import { type Assignment, Crew, type WorkEnd } from './crew.ts';
import { Job } from './job.ts';
import type { SeedReport } from './plan.ts';
import type { Tally } from './tally.ts';

/** What a power cut keeps is drawn too, so each crash point is tried with several seeds. */
const CRASH_POINT_ROUNDS = 4n;
/** With this many stuck and none finished, more seeds would only take more time. */
const MOST_STUCK = 3;

export interface Search extends Assignment {
  lastSeed: bigint | undefined;
  tally: Tally;
  /** A search may leave here the job that found the lowest failure, with its snapshots. */
  finder?: Job;
}

/** The last seed that is still worth trying, now that this report has come. */
export function lastSeedAfter(report: SeedReport, { plan, lastSeed, tally }: Search): bigint {
  if (tally.stuck.length >= MOST_STUCK && tally.finished === 0) return report.seed;
  if (report.verdict === 'failed' && !plan.keepGoing) return report.seed - 1n;
  if (report.crashPoints === undefined || lastSeed !== undefined) return LARGEST_SEED;
  return plan.firstSeed + BigInt(report.crashPoints) * CRASH_POINT_ROUNDS - 1n;
}

export function searchLocally(search: Search): Promise<WorkEnd> {
  const { plan, tally } = search;
  let next = plan.firstSeed;
  let last = search.lastSeed ?? LARGEST_SEED;
  const crew = new Crew({ ...search, jobs: Number(earlier(BigInt(search.jobs), last - next + 1n)) });
  return crew.work(
    () => (next <= last ? { seed: next++ } : undefined),
    (report, _, job) => {
      tally.add(report);
      if (tally.sortedCauses[0]?.reports[0] === report) search.finder = crew.spared = job;
      last = earlier(last, lastSeedAfter(report, search));
      if (tally.failures === 0) return;
      // The seeds below a failure are finished, so that the lowest is the one reported. Those above no longer matter.
      for (const job of crew.jobs) if (job.startMs !== undefined && job.seed! > last) void job.stop();
    },
  );
}
