import { BATCH_SEEDS, batchStart } from './plan.ts';

interface Batch {
  next: bigint;
  last: bigint;
}

/** Hands out seeds. A job keeps to one batch, since a batch costs a boot, and helps with another's only at the end. */
export class SeedSupply {
  private readonly held = new Map<object, Batch>();
  private unclaimed: bigint;

  constructor(
    first: bigint,
    /** It can be lowered at any time. */
    public last: bigint,
  ) {
    this.unclaimed = first;
  }

  private hasSeeds(batch: Batch | undefined): batch is Batch {
    return batch !== undefined && batch.next <= batch.last && batch.next <= this.last;
  }

  take(job: object): bigint | undefined {
    let batch = this.held.get(job);
    if (!this.hasSeeds(batch)) {
      const fresh = { next: this.unclaimed, last: batchStart(this.unclaimed) + BATCH_SEEDS - 1n };
      batch = [fresh, ...this.held.values()].find((candidate) => this.hasSeeds(candidate));
      if (!batch) return undefined;
      if (batch === fresh) this.unclaimed = fresh.last + 1n;
      this.held.set(job, batch);
    }
    return batch.next++;
  }
}
