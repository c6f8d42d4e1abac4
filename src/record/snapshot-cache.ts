// The snapshots of one job. They are only a cache, so which are kept shows in no run.
import { availableParallelism, totalmem } from 'node:os';
import { Snapshot } from '../run/snapshot.ts';
import type { Schedule } from '../spec/scenario.ts';
import { NEVER } from '../timeline/time.ts';
import { Memento } from './memento.ts';

const MOST_SNAPSHOTS = 8;
const SHARE_OF_MEMORY = 1 / 4;

export interface Cached {
  snapshot: Snapshot;
  memento: Memento;
}

export class SnapshotCache {
  readonly limitBytes =
    (SHARE_OF_MEMORY * Math.min(totalmem(), process.constrainedMemory() || Infinity)) / availableParallelism();
  /** The one that was used last comes first. */
  private entries: Cached[] = [];

  /** The latest that a run of this schedule passes through. */
  nearest(schedule: Schedule, notAfterNs = NEVER): Cached | undefined {
    const latestFirst = this.entries.toSorted((a, b) => Number(b.snapshot.pointNs - a.snapshot.pointNs));
    const found = latestFirst.find(({ snapshot }) => snapshot.pointNs <= notAfterNs && snapshot.leadsTo(schedule));
    if (found) this.entries = [found, ...this.entries.filter((entry) => entry !== found)];
    return found;
  }

  add(entry: Cached): void {
    this.entries.unshift(entry);
    const sizeBytes = () => this.entries.reduce((sum, { snapshot }) => sum + snapshot.sizeBytes, 0);
    while (this.entries.length > MOST_SNAPSHOTS || sizeBytes() > this.limitBytes) {
      // Those of the boot serve every run, and are the dearest to take again.
      const branch = this.entries.findLastIndex(({ snapshot }) => snapshot.isOfOneSeed);
      this.entries.splice(branch > 0 ? branch : -1, 1)[0]?.snapshot.dispose();
    }
  }

  clear(): void {
    for (const { snapshot } of this.entries.splice(0)) snapshot.dispose();
  }
}
