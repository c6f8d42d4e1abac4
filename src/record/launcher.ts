// Runs schedules that share a boot: from a snapshot where that gives the same run, and cold where it does not.
import { comesAfter } from '../faults/arm.ts';
import { CallLog } from '../faults/call-log.ts';
import { createFolder } from '../folder/create.ts';
import { spacesOf } from '../kernel/process/process.ts';
import { observerOf } from '../observer/observer.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import { recordedInputs } from '../run/input/recorded.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { reseedTimeNs } from '../run/schedule.ts';
import type { Extension, RunSetup } from '../run/setup.ts';
import type { Schedule } from '../spec/scenario.ts';
import { Memento } from './memento.ts';

interface Snapshot {
  key: string;
  pointNs: bigint;
  /** Absent if this boot cannot be forked. */
  run: Run | undefined;
  memento: Memento;
}

function sharesMemory({ state }: Run): boolean {
  return state.world.nodes.some((node) =>
    [...spacesOf(node)].some((space) => space.mappings.some((mapping) => mapping.writable)),
  );
}

export interface LaunchOptions {
  inputs?: TimedInput[];
  snapshots?: boolean;
  /** They take part in every run, and in the boots before them. */
  extensions?: Extension[];
}

/** The schedules of one launcher must differ only in their seeds, thread order and events. */
export class Launcher {
  private snapshot: Snapshot | undefined;

  constructor(
    private readonly setup: RunSetup,
    private readonly options: LaunchOptions = {},
  ) {}

  private boot(schedule: Schedule, key: string): Snapshot {
    const plain = { ...schedule, events: [] };
    const snapshot: Snapshot = { key, pointNs: 0n, run: undefined, memento: new Memento() };
    const limit = { limitNs: () => snapshot.pointNs };
    const extensions = [...observerOf(plain), limit, snapshot.memento, ...(this.options.extensions ?? [])];
    snapshot.run = Run.start(plain, this.setup, extensions, new CallLog());
    return snapshot;
  }

  private async advance(snapshot: Snapshot, pointNs: bigint): Promise<void> {
    const { run } = snapshot;
    snapshot.pointNs = pointNs;
    await run?.drive();
    if (!run || (!run.state.outcome && !sharesMemory(run))) return;
    if (!run.state.outcome) {
      this.setup.notice('guests share writable memory, which cannot be forked, so each run starts cold');
    }
    run.dispose();
    snapshot.run = undefined;
  }

  private async snapshotFor(schedule: Schedule): Promise<Run | undefined> {
    const pointNs = reseedTimeNs(schedule);
    if (!pointNs || this.options.snapshots === false || this.options.inputs?.length) return undefined;
    const key = [schedule.bootSeed, schedule.startTimeNs, schedule.threadOrder].join();
    if (this.snapshot?.key !== key || this.snapshot.pointNs > pointNs) {
      this.dispose();
      this.snapshot = this.boot(schedule, key);
    }
    if (this.snapshot.pointNs < pointNs) await this.advance(this.snapshot, pointNs);
    const { run } = this.snapshot;
    return run && comesAfter(schedule.events, pointNs, run.log!) ? run : undefined;
  }

  /** It leaves nothing on disk, unless `folderFor` names a place for this result. */
  async run(schedule: Schedule, folderFor?: (result: RunResult) => string | undefined): Promise<RunResult> {
    const { inputs = [], extensions: more = [] } = this.options;
    const parent = await this.snapshotFor(schedule);
    const memento = new Memento(parent && this.snapshot?.memento);
    const extensions = [...observerOf(schedule), recordedInputs(inputs), memento, ...more];
    return (parent?.fork(schedule, extensions) ?? Run.start(schedule, this.setup, extensions)).complete((run) => {
      const result = resultOf(run);
      const folder = folderFor?.(result);
      if (folder !== undefined) memento.writeTo(createFolder(folder, schedule.name), result);
      return result;
    });
  }

  dispose(): void {
    this.snapshot?.run?.dispose();
    this.snapshot = undefined;
  }
}
