// Which seeds have gone out to workers, and which of those have yet to come back.
import { isFarOverdue } from '../hunt/crew.ts';
import { type SeedReport, stuckReport } from '../hunt/plan.ts';
import { lastSeedAfter, type Search } from '../hunt/search.ts';
import { LARGEST_SEED } from '../spec/values.ts';
import { earlier } from '../timeline/time.ts';
import type { Batch } from './format.ts';
import { BATCH_SEEDS, seedsOf } from './messages.ts';

const batchStart = (seed: bigint) => seed - (seed % BATCH_SEEDS);

export class OutstandingSeeds {
  private readonly awaited = new Set<bigint>();
  /** When the seeds that workers have in hand were begun. */
  private readonly begunMs = new Map<bigint, number>();
  private slowestMs = 0;
  private next: bigint;
  private last: bigint;

  constructor(private readonly search: Search) {
    this.next = search.plan.firstSeed;
    this.last = search.lastSeed ?? LARGEST_SEED;
  }

  nextBatch(): Batch | undefined {
    if (this.next > this.last) return undefined;
    const last = earlier(batchStart(this.next) + BATCH_SEEDS - 1n, this.last);
    const batch = { first: `${this.next}`, last: `${last}` };
    for (const seed of seedsOf(batch)) this.awaited.add(seed);
    this.next = last + 1n;
    return batch;
  }

  /** A seed counts once, though a killed worker's batch is tried again from its start. */
  receive(report: SeedReport): void {
    if (!this.awaited.delete(report.seed)) return;
    this.begunMs.delete(report.seed);
    if (batchStart(report.seed + 1n) === batchStart(report.seed)) this.noteBegun(report.seed + 1n);
    if (!report.isStuck) this.slowestMs = Math.max(this.slowestMs, report.wallMs);
    this.search.tally.add(report);
    this.last = earlier(this.last, lastSeedAfter(report, this.search));
    for (const seed of this.awaited) if (seed > this.last) this.awaited.delete(seed);
  }

  noteBegun(seed: bigint): void {
    if (this.awaited.has(seed)) this.begunMs.set(seed, performance.now());
  }

  /** At the end of the budget, a seed that a worker has had for far too long must not be forgotten. */
  overdue(): SeedReport[] {
    const isLate = (startMs: number) => isFarOverdue(performance.now() - startMs, this.slowestMs);
    const late = [...this.begunMs].filter(([seed, startMs]) => this.awaited.has(seed) && isLate(startMs));
    return late.map(([seed]) => stuckReport(seed, 'on a worker, which names what its nodes are doing'));
  }

  get isSettled(): boolean {
    return this.awaited.size === 0 && this.next > this.last;
  }
}
