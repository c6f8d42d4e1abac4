// Runs a schedule from the nearest snapshot that it passes through, or cold. The result is the same either way.
import { present } from '../base/assert.ts';
import { NeedsColdRun } from '../base/errors.ts';
import { CallLog } from '../faults/call-log.ts';
import { createFolder } from '../folder/create.ts';
import { observerOf } from '../observer/observer.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import { recordedInputs } from '../run/input/recorded.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { reseedTimeNs } from '../run/schedule.ts';
import type { Extension, RunSetup } from '../run/setup.ts';
import { Snapshot } from '../run/snapshot.ts';
import type { Schedule } from '../spec/scenario.ts';
import { NEVER } from '../timeline/time.ts';
import { Twins } from '../watch/twin.ts';
import { coldTwin, judgesOf } from './judges.ts';
import { Memento } from './memento.ts';
import { type Cached, SnapshotCache } from './snapshot-cache.ts';

export interface LaunchOptions {
  inputs?: TimedInput[];
  snapshots?: boolean;
  /** They take part in every run. */
  extensions?: Extension[];
}

/** Holds a run where a snapshot is worth taking. */
export interface Stops {
  /** The next such time, given what the run has cost since it started or was forked, and what a fork costs. */
  nextNs(run: Run, sinceMs: number, forkMs: number): bigint | undefined;
  /** Whether to take the one that has been reached. */
  takes?(sinceMs: number, forkMs: number): boolean;
}

export interface Launch<Reading> {
  stops?: Stops;
  /** Whether calls are logged after the last stop too. */
  isLogged?: boolean;
  /** No snapshot from after this time is used. */
  notAfterNs?: bigint;
  extensions?: Extension[];
  /** Gets the run once it has ended, or is held by one of the extensions. */
  read(run: Run, memento: Memento, isFork: boolean): Reading | Promise<Reading>;
}

export interface RunOptions {
  /** Later runs will differ from this one no sooner than here. */
  branchNs?: bigint;
  isLogged?: boolean;
  /** Where to keep the run, given its result. */
  folderFor?: (result: RunResult) => string | undefined;
}

/** A snapshot is taken only if reaching it cost this many forks. */
const LEAST_SAVING = 2;

/** The schedules of one launcher must differ only in their seeds, start time, thread order and events. */
export class Launcher {
  private readonly cache = new SnapshotCache();
  private forks: boolean;
  private forkMs = 5;
  private readonly twins = new Twins((schedule, extensions) => {
    const from = this.cache.nearest(schedule);
    return (
      from?.snapshot.fork(schedule, [...observerOf(schedule), ...extensions], true) ??
      coldTwin(this.setup)(schedule, extensions)
    );
  });

  constructor(
    private readonly setup: RunSetup,
    private readonly options: LaunchOptions = {},
  ) {
    this.forks = options.snapshots !== false;
  }

  private begin(schedule: Schedule, from: Cached | undefined, own: Extension[], isLogged: boolean): Run {
    const { inputs = [], extensions: common = [] } = this.options;
    const extensions = [...judgesOf(schedule, this.setup, this.twins), recordedInputs(inputs), ...common, ...own];
    if (!from) return Run.start(schedule, this.setup, extensions, isLogged ? new CallLog() : undefined);
    const startMs = performance.now();
    const fork = from.snapshot.fork(schedule, extensions, isLogged);
    this.forkMs = performance.now() - startMs;
    return fork;
  }

  /** Goes from stop to stop. At each, the run becomes a snapshot and a fork of it carries on. */
  private async travel<Reading>(schedule: Schedule, launch: Launch<Reading>, from: Cached | undefined, stops?: Stops) {
    const isFork = from !== undefined;
    for (;;) {
      const memento = new Memento(from?.memento);
      let stopNs: bigint | undefined;
      let startMs = 0;
      const limitNs = () => (stopNs ??= stops?.nextNs(run, performance.now() - startMs, this.forkMs)) ?? NEVER;
      const extensions = [memento, ...(launch.extensions ?? []), ...(stops ? [{ limitNs }] : [])];
      const run = this.begin(schedule, from, extensions, launch.isLogged === true || stops !== undefined);
      let kept: Cached | undefined;
      try {
        startMs = performance.now();
        await run.advance();
        const isHeld = !run.state.outcome && stopNs !== undefined && run.limitNs() === stopNs;
        const isWorthIt = stops?.takes?.(performance.now() - startMs, this.forkMs) ?? true;
        if (isHeld && isWorthIt && !run.log?.full) kept = this.keep(run, memento, present(stopNs, 'a stop'));
        if (!kept || stops?.takes) [stops, stopNs] = [undefined, undefined];
        if (kept) {
          from = kept;
          continue;
        }
        await run.advance();
        return await launch.read(run, memento, isFork);
      } finally {
        if (!kept) run.dispose();
      }
    }
  }

  private keep(run: Run, memento: Memento, pointNs: bigint): Cached | undefined {
    try {
      const entry = { snapshot: new Snapshot(run, pointNs, this.cache.limitBytes), memento };
      this.cache.add(entry);
      return entry;
    } catch (error) {
      if (!(error instanceof NeedsColdRun)) throw error;
      this.setup.notice(`the world cannot be forked, so runs start cold: ${error.message}`);
      this.forks = false;
      return undefined;
    }
  }

  async launch<Reading>(schedule: Schedule, launch: Launch<Reading>): Promise<Reading> {
    const from = this.cache.nearest(schedule, launch.notAfterNs);
    try {
      return await this.travel(schedule, launch, from, this.forks ? launch.stops : undefined);
    } catch (error) {
      if (!(error instanceof NeedsColdRun)) throw error;
      this.setup.notice(`a run that cannot be forked starts cold: ${error.message}`);
      return this.travel(schedule, launch, undefined);
    }
  }

  /** It leaves nothing on disk, unless `folderFor` names a place. */
  async run(schedule: Schedule, options?: RunOptions) {
    return present(await this.runUntil(schedule, NEVER, options), 'the result of a run');
  }

  /** Undefined if it has not ended by then. */
  runUntil(schedule: Schedule, endNs: bigint, { branchNs, folderFor, isLogged }: RunOptions = {}) {
    const fromNs = this.cache.nearest(schedule)?.snapshot.pointNs ?? 0n;
    // Runs of other seeds part from this one where it reseeds, and there will be many of them.
    const reseedNs = reseedTimeNs(schedule) ?? 0n;
    const stopNs = reseedNs > fromNs ? reseedNs : (branchNs ?? 0n);
    const takes = (sinceMs: number, forkMs: number) => stopNs === reseedNs || sinceMs > LEAST_SAVING * forkMs;
    return this.launch(schedule, {
      isLogged,
      stops: stopNs > fromNs ? { nextNs: () => stopNs, takes } : undefined,
      extensions: endNs < NEVER ? [{ limitNs: () => endNs }] : [],
      async read(run, memento, isFork) {
        if (!run.state.outcome) return undefined;
        await run.drive();
        const result = resultOf(run);
        const folder = folderFor?.(result);
        if (folder !== undefined) memento.writeTo(createFolder(folder, schedule.name), result);
        return { ...result, isFork, log: run.log };
      },
    });
  }

  dispose(): void {
    this.cache.clear();
  }
}
