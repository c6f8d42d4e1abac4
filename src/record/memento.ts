// What a run that leaves nothing on disk keeps in memory, so that it can still be written out if it fails.
import { slotOf } from '../folder/trace.ts';
import { FolderWriter } from '../folder/writer.ts';
import type { RunResult } from '../run/result.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import type { GuestNode } from '../world.ts';

const LOG_LIMIT_BYTES = 4 << 20;

export class Memento implements Extension {
  private run!: Run;
  private readonly slots: { number: number; block: Uint8Array }[];
  private readonly writes: { node: number; bytes: Uint8Array }[];
  private blocks: number;
  private logBytes: number;

  /** `earlier` is that of the snapshot which the run starts from. */
  constructor(earlier?: Memento) {
    this.slots = [...(earlier?.slots ?? [])];
    this.writes = [...(earlier?.writes ?? [])];
    this.blocks = earlier?.blocks ?? 0;
    this.logBytes = earlier?.logBytes ?? 0;
  }

  attach(run: Run): void {
    this.run = run;
    run.state.world.digest.traced = true;
  }

  output({ index }: GuestNode, _: number, bytes: Uint8Array): void {
    if ((this.logBytes += bytes.length) <= LOG_LIMIT_BYTES) this.writes.push({ node: index, bytes });
  }

  breathe(): void {
    for (const block of this.run.state.world.digest.finished.splice(0)) {
      this.slots[slotOf(this.blocks)] = { number: this.blocks++, block };
    }
  }

  writeTo(folder: string, result: RunResult): void {
    const { run } = this;
    const writer = new FolderWriter(folder, run.schedule, run.setup);
    try {
      writer.attach(run);
      for (const { number, block } of this.slots) writer.trace.add(block, number);
      for (const { node, bytes } of this.writes) writer.output(run.state.world.nodes[node]!, 1, bytes);
      writer.finish(result);
    } finally {
      writer.dispose();
    }
  }
}
