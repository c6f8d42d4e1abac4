// Which seeds have gone out to workers, and which of those have yet to come back.
import { isFarOverdue } from '../hunt/crew.ts';
import { type SeedReport, stuckReport, type Trial } from '../hunt/plan.ts';
import type { Planner } from '../hunt/planner.ts';

/** One more is added whenever one is taken, so the queue keeps up with any number of workers. */
const MOST_WAITING = 4;

export class OutstandingSeeds {
  /** When a worker began each, if one has. */
  private readonly awaited = new Map<bigint, number | undefined>();
  private slowestMs = 0;
  private isPlanned = false;

  constructor(private readonly planner: Planner) {}

  /** The trials that can go out now. */
  *due(): Generator<Trial> {
    for (
      let waiting = [...this.awaited.values()].filter((begunMs) => !begunMs).length;
      waiting < MOST_WAITING;
      waiting++
    ) {
      const trial = this.planner.take();
      this.isPlanned = trial === undefined;
      if (!trial || trial === 'later') return;
      this.awaited.set(trial.seed, undefined);
      yield trial;
    }
  }

  /** A seed counts once, though a killed worker's is tried again. */
  receive(report: SeedReport): void {
    if (!this.awaited.delete(report.seed)) return;
    if (!report.isStuck) this.slowestMs = Math.max(this.slowestMs, report.wallMs);
    this.planner.receive(report);
    for (const seed of this.awaited.keys()) if (!this.planner.wants(seed)) this.awaited.delete(seed);
  }

  noteBegun(seed: bigint): void {
    if (this.awaited.has(seed)) this.awaited.set(seed, performance.now());
  }

  /** At the end of the budget, a seed that a worker has had for far too long must not be forgotten. */
  overdue(): SeedReport[] {
    const late = [...this.awaited].filter(
      ([, begunMs]) => begunMs && isFarOverdue(performance.now() - begunMs, this.slowestMs),
    );
    return late.map(([seed]) => stuckReport(seed, 'on a worker, which names what its nodes are doing'));
  }

  get isSettled(): boolean {
    return this.awaited.size === 0 && this.isPlanned;
  }
}
