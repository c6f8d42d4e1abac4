// Keeps jobs at work on trials until there are no more, or the time is up.
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Job } from './job.ts';
import type { HuntPlan, SeedReport, Trial } from './plan.ts';

export const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** At the end of the budget, a run that is the slowest so far gets this much more to show that it is not stuck. */
const GRACE_MS = 2000;
const STUCK_TIMES_THE_SLOWEST = 3;
const LOOK_MS = 50;

export interface Assignment {
  plan: HuntPlan;
  jobs: number;
  budgetMs: number;
  /** Aborting it ends the work with what it has. */
  signal: AbortSignal;
  notice(text: string): void;
}

/** Why the work ended. */
export type WorkEnd = 'done' | 'budget' | 'interrupt';

export function isFarOverdue(takenMs: number, slowestMs: number): boolean {
  return takenMs > Math.max(GRACE_MS, STUCK_TIMES_THE_SLOWEST * slowestMs);
}

export class Crew {
  readonly jobs: Job[];
  /** It outlives the work, and is the caller's to stop. */
  spared: Job | undefined;
  private end: WorkEnd = 'done';
  private slowestMs = 0;
  /** Once one run has stuck, the next gets no benefit of the doubt. */
  private hasStuck = false;

  constructor(private readonly assignment: Assignment) {
    const { plan, jobs } = assignment;
    this.jobs = Array.from({ length: jobs }, () => new Job(plan, (text) => assignment.notice(text)));
  }

  /** A trial that is dropped was never tried. One that is far overdue must not be forgotten that way. */
  private async windUp(job: Job, end: WorkEnd): Promise<void> {
    this.end = end;
    const takenMs = () => performance.now() - (job.startMs ?? Infinity);
    const deadlineMs = performance.now() + (end === 'budget' && this.slowestMs > 0 ? GRACE_MS : 0);
    while (takenMs() > this.slowestMs && performance.now() < deadlineMs) await sleep(LOOK_MS);
    if (isFarOverdue(takenMs(), this.slowestMs)) job.giveUp();
    else await job.stop();
  }

  async work(
    take: (job: Job) => Trial | 'later' | undefined,
    receive: (report: SeedReport, trial: Trial, job: Job) => void,
  ): Promise<WorkEnd> {
    const { budgetMs, signal } = this.assignment;
    const windUp = (end: WorkEnd) => this.jobs.forEach((job) => void this.windUp(job, end));
    const interrupt = () => windUp('interrupt');
    const timer = setTimeout(() => windUp('budget'), Math.min(budgetMs, LONGEST_TIMER_MS));
    signal.addEventListener('abort', interrupt);
    if (signal.aborted) interrupt();
    const underWay = new Set<Promise<unknown>>();
    const keepBusy = async (job: Job) => {
      for (let trial; this.end === 'done' && (trial = take(job));) {
        if (trial === 'later') {
          if (underWay.size === 0) return;
          // The job that gets the result has then passed it on.
          await Promise.race(underWay).then(() => setImmediate());
          continue;
        }
        const trying = job.try(trial, this.slowestMs || Number(this.hasStuck));
        underWay.add(trying);
        const report = await trying.finally(() => underWay.delete(trying));
        if (!report) return;
        if (report.isStuck) this.hasStuck = true;
        else this.slowestMs = Math.max(this.slowestMs, report.wallMs);
        receive(report, trial, job);
      }
    };
    try {
      await Promise.all(this.jobs.map(keepBusy));
      return this.end;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', interrupt);
      await Promise.all(this.jobs.filter((job) => job !== this.spared).map((job) => job.stop()));
    }
  }
}
