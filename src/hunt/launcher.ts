// Runs schedules that share a boot: from a snapshot where that gives the same run, and cold where it does not.
import { comesAfter } from '../faults/arm.ts';
import { CallLog } from '../faults/call-log.ts';
import { spacesOf } from '../kernel/process/process.ts';
import type { TimedInput } from '../run/live/inputs.ts';
import { recordedInputs } from '../run/live/recorded.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { reseedTimeNs, type Schedule } from '../run/schedule.ts';
import type { RunSetup } from '../run/setup.ts';
import { judges } from './record.ts';

interface Snapshot {
  key: string;
  /** Absent if this boot cannot be forked. */
  run: Run | undefined;
}

function sharesMemory({ state }: Run): boolean {
  return state.world.nodes.some((node) =>
    [...spacesOf(node)].some((space) => space.mappings.some((mapping) => mapping.writable)),
  );
}

/** The schedules of one launcher must differ only in their seeds, thread order and events. */
export class Launcher {
  private snapshot: Snapshot | undefined;

  constructor(
    private readonly setup: RunSetup,
    private readonly inputs: TimedInput[] = [],
    private readonly useSnapshots = true,
  ) {}

  private async boot(schedule: Schedule, pointNs: bigint): Promise<Run | undefined> {
    const plain = { ...schedule, events: [] };
    const run = Run.start(plain, this.setup, [...judges(plain), { limitNs: () => pointNs }], new CallLog());
    let usable = false;
    try {
      await run.drive();
      if (sharesMemory(run))
        this.setup.notice('guests share writable memory, which cannot be forked, so each run starts cold');
      else usable = !run.state.outcome;
    } finally {
      if (!usable) run.dispose();
    }
    return usable ? run : undefined;
  }

  private async snapshotFor(schedule: Schedule): Promise<Run | undefined> {
    const pointNs = reseedTimeNs(schedule);
    if (!pointNs || !this.useSnapshots || this.inputs.length > 0) return undefined;
    const key = [schedule.bootSeed, schedule.startTimeNs, schedule.threadOrder, pointNs].join();
    if (this.snapshot?.key !== key) {
      this.dispose();
      this.snapshot = { key, run: await this.boot(schedule, pointNs) };
    }
    const { run } = this.snapshot;
    return run && comesAfter(schedule.events, pointNs, run.log!) ? run : undefined;
  }

  /** It leaves nothing on disk. */
  async run(schedule: Schedule): Promise<RunResult> {
    const extensions = [...judges(schedule), recordedInputs(this.inputs)];
    const run =
      (await this.snapshotFor(schedule))?.fork(schedule, extensions) ?? Run.start(schedule, this.setup, extensions);
    try {
      await run.drive();
      return resultOf(run);
    } finally {
      run.dispose();
    }
  }

  dispose(): void {
    this.snapshot?.run?.dispose();
    this.snapshot = undefined;
  }
}
