// Spreads seeds over jobs until a failure, the last seed or the end of the budget.
import { LARGEST_SEED } from '../spec/values.ts';
import { earlier } from '../timeline/time.ts';
import { Job } from './job.ts';
import type { HuntPlan, SeedReport } from './plan.ts';
import { SeedSupply } from './seeds.ts';
import type { Tally } from './tally.ts';

/** What a power cut keeps is drawn too, so each crash point is tried with several seeds. */
const CRASH_POINT_ROUNDS = 4n;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Search {
  plan: HuntPlan;
  lastSeed: bigint | undefined;
  budgetMs: number;
  jobs: number;
  keepGoing: boolean;
  tally: Tally;
  /** Aborting it ends the search with what it has. */
  signal: AbortSignal;
  notice(text: string): void;
}

/** The last seed that is still worth trying, now that this report has come. */
export function lastSeedAfter(report: SeedReport, { plan, keepGoing, lastSeed }: Search): bigint {
  if (report.verdict === 'failed' && !keepGoing) return report.seed - 1n;
  if (report.crashPoints === undefined || lastSeed !== undefined) return LARGEST_SEED;
  return plan.firstSeed + BigInt(report.crashPoints) * CRASH_POINT_ROUNDS - 1n;
}

export async function searchLocally(search: Search): Promise<void> {
  const { plan, tally, signal } = search;
  const supply = new SeedSupply(plan.firstSeed, search.lastSeed ?? LARGEST_SEED);
  const count = Number(earlier(BigInt(search.jobs), supply.last - plan.firstSeed + 1n));
  const jobs = Array.from({ length: count }, () => new Job(plan, (text) => search.notice(text)));
  const stopAll = () => Promise.all(jobs.map((job) => job.stop()));
  // Once there is a failure the seeds below it are finished, whatever the budget, so that the lowest is the one reported.
  const spend = () => {
    if (tally.failures === 0 || search.keepGoing) void stopAll();
  };
  const timer = setTimeout(spend, Math.min(search.budgetMs, LONGEST_TIMER_MS));
  signal.addEventListener('abort', () => void stopAll());

  async function work(job: Job): Promise<void> {
    for (let seed; (seed = supply.take(job)) !== undefined;) {
      const report = await job.try(seed);
      if (!report && job.overdue && seed <= supply.last) tally.addUnfinished(job.overdue);
      if (!report) return;
      tally.add(report);
      supply.last = earlier(supply.last, lastSeedAfter(report, search));
    }
    // Seeds above a failure no longer matter.
    if (tally.failures === 0) return;
    for (const other of jobs) if (other !== job && (other.seed ?? 0n) > supply.last) void other.stop();
  }

  try {
    await Promise.all(jobs.map(work));
  } finally {
    clearTimeout(timer);
    await stopAll();
  }
}
