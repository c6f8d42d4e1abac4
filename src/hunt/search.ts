// Spreads a planner's trials over jobs until a failure, the last seed or the end of the budget.
import { LARGEST_SEED } from '../spec/values.ts';
import { earlier } from '../timeline/time.ts';
import { type Assignment, Crew, type WorkEnd } from './crew.ts';
import type { Job } from './job.ts';
import { Planner } from './planner.ts';
import type { Tally } from './tally.ts';

export interface Search extends Assignment {
  lastSeed: bigint | undefined;
  tally: Tally;
  /** A search may leave here the job that found the lowest failure, with its snapshots. */
  finder?: Job;
}

export async function searchLocally(search: Search): Promise<WorkEnd> {
  const { plan, tally, lastSeed } = search;
  const planner = new Planner(plan, tally, lastSeed);
  const seedCount = (lastSeed ?? LARGEST_SEED) - plan.firstSeed + 1n;
  const crew = new Crew({ ...search, jobs: Number(earlier(BigInt(search.jobs), seedCount)) });
  const end = await crew.work(
    () => planner.take(),
    ({ rehearsal, ...report }, _, job) => {
      if (report.seed === plan.firstSeed) planner.takeRehearsal(rehearsal);
      planner.receive(report);
      if (tally.sortedCauses[0]?.reports[0].seed === report.seed) search.finder = crew.spared = job;
      if (tally.failures === 0) return;
      // The seeds below a failure are finished, so that the lowest is the one reported. Those above no longer matter.
      for (const job of crew.jobs) if (job.startMs !== undefined && !planner.wants(job.seed!)) void job.stop();
    },
  );
  planner.finish();
  return end;
}
