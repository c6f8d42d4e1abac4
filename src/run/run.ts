// Joins a world to the host: its guests, its files and the loop that drives it.
import { setImmediate } from 'node:timers/promises';
import { present } from '../base/assert.ts';
import { onceEach } from '../base/once-each.ts';
import { armEvents } from '../faults/arm.ts';
import type { CallLog } from '../faults/call-log.ts';
import type { FaultState, Firing, Stage } from '../faults/stage.ts';
import { HostGuests } from '../host/guests.ts';
import { requireImage } from '../host/images/find.ts';
import { nameScratch, scratchRoot } from '../host/scratch.ts';
import { createStorage, type HostStorage } from '../host/storage/index.ts';
import type { Space } from '../kernel/process/process.ts';
import { type Bounds, nextActivityNs, serve, startNextTurn } from '../kernel/scheduling/turns.ts';
import type { Schedule } from '../spec/scenario.ts';
import { earlier, NEVER } from '../timeline/time.ts';
import type { GuestNode, Kernel, RunState } from '../world.ts';
import { outcomeAtRest } from './ending.ts';
import { outsideOf } from './kernel-hooks.ts';
import { start, startWaitingNodes, stop } from './lifecycle.ts';
import { isFailure, type Outcome } from './outcome.ts';
import { awaitTurnEnd } from './quiet-guest.ts';
import type { Extension, RunSetup } from './setup.ts';
import { createRunState } from './state.ts';

const BREATH_MS = 10;
/** Reading the host's clock costs as much as a short call does. */
const CROSSINGS_PER_LOOK = 16;

export class Run implements Stage, Bounds {
  readonly kernel: Kernel;
  crossings = 0;
  /** The space whose guest is running on the host right now. */
  private inTurn: Space | undefined;
  /** While the world goes on after its outcome, this says when that is over. */
  private overtimeIsOver: (() => boolean) | undefined;
  private isAbandoned = false;
  private isAttached = false;
  /** Tells the user something, once for each distinct text. */
  readonly notice: (text: string) => void;
  private readonly limiters: Extension[];

  constructor(
    readonly state: RunState,
    readonly setup: RunSetup,
    readonly extensions: Extension[],
    readonly guests: HostGuests,
    readonly storage: HostStorage,
    /** Records every call, for a rehearsal or a snapshot. */
    readonly log: CallLog | undefined,
  ) {
    this.notice = onceEach((text) => setup.notice(text));
    this.kernel = { world: state.world, outside: outsideOf(this) };
    this.limiters = extensions.filter((extension) => extension.limitNs !== undefined);
  }

  static start(schedule: Schedule, setup: RunSetup, extensions: Extension[], log?: CallLog): Run {
    for (const { image } of schedule.nodes) if (image) requireImage(image);
    const hiddenPaths = [...setup.hiddenPaths, scratchRoot()];
    const storage = createStorage({
      scratchDir: nameScratch(),
      hiddenPaths,
      rootMap: setup.rootMap,
      dates: setup.dates,
    });
    const state = createRunState(schedule, storage, setup);
    const run = new Run(state, setup, extensions, new HostGuests(setup.transport), storage, log);
    for (const remark of schedule.remarks ?? []) run.notice(remark);
    armEvents(run, schedule.events, undefined, log !== undefined);
    return run;
  }

  get isInTurn(): boolean {
    return this.inTurn !== undefined;
  }

  get faults(): FaultState {
    return this.state.faults;
  }

  get schedule(): Schedule {
    return this.state.world.schedule;
  }

  /** Only for a run that has ended. */
  get outcome(): Outcome {
    return present(this.state.outcome, 'the outcome of the run');
  }

  startNode(node: GuestNode, always: boolean): void {
    start(this, node, always);
  }

  stopNode(node: GuestNode, mode: 'power' | 'kill' | 'graceful'): boolean {
    return stop(this, node, mode);
  }

  graceEnded(firing: Firing, node: GuestNode): void {
    for (const extension of this.extensions) extension.graceEnded?.(firing, node);
  }

  /** The first outcome stands. */
  end(outcome: Outcome): void {
    this.state.outcome ??= outcome;
  }

  /** Ends it here and now, even in the middle of a turn or of the final checks. A failure still stands. */
  abandon(outcome: Outcome): void {
    if (!this.state.outcome || !isFailure(this.state.outcome)) this.state.outcome = outcome;
    this.isAbandoned = true;
  }

  limitNs(): bigint {
    if (this.state.outcome) return this.overtimeIsOver?.() === false ? NEVER : 0n;
    let limitNs = this.schedule.untilNs ?? NEVER;
    for (const extension of this.limiters) limitNs = earlier(limitNs, extension.limitNs!());
    return limitNs;
  }

  /** Runs for a few milliseconds. Returns false if nothing can happen before the limit. */
  private step(): boolean {
    if (this.isAbandoned) return false;
    const deadlineMs = performance.now() + BREATH_MS;
    // A turn that has outlasted a whole step is followed by a breath at once.
    const overdue = this.inTurn !== undefined;
    for (;;) {
      if (!this.inTurn) {
        if (this.state.listenersSeen !== this.state.world.network.listenersChanged) startWaitingNodes(this);
        this.inTurn = startNextTurn(this.kernel, this);
        if (!this.inTurn) return false;
      }
      const space = this.inTurn;
      if (!awaitTurnEnd(this, space, this.guests.processOf(space.id))) return true;
      this.inTurn = undefined;
      serve(this.kernel, space);
      if ((++this.crossings % CROSSINGS_PER_LOOK === 0 && performance.now() > deadlineMs) || overdue) return true;
    }
  }

  private breathe(): void {
    this.guests.sweep();
    for (const extension of this.extensions) extension.breathe?.();
  }

  private async look(): Promise<void> {
    for (const extension of this.extensions) await extension.look?.();
    await setImmediate();
  }

  private async goesOnAfterStandstill(): Promise<boolean> {
    for (const extension of this.extensions) if (!this.state.outcome && (await extension.standstill?.())) return true;
    const nextNs = nextActivityNs(this.kernel);
    const untilNs = this.schedule.untilNs ?? NEVER;
    if (nextNs >= untilNs && !this.state.outcome) this.end(outcomeAtRest(this.state, nextNs !== NEVER));
    return false;
  }

  /** Goes on until the run has its outcome, or an extension holds it at a limit. */
  async advance(): Promise<void> {
    if (!this.isAttached) for (const extension of this.extensions) extension.attach?.(this);
    this.isAttached = true;
    for (let going = true; going;) {
      going = this.step();
      if (!this.inTurn) this.breathe();
      if (going) await this.look();
      else going = await this.goesOnAfterStandstill();
    }
  }

  /** As `advance`, and a run that has ended is judged. */
  async drive(): Promise<void> {
    await this.advance();
    if (this.state.outcome && !this.isAbandoned) for (const extension of this.extensions) await extension.conclude?.();
  }

  /** Drives the run, and reads what is wanted of it before its guests and files go. */
  async complete<Reading>(read: (run: Run) => Reading): Promise<Reading> {
    try {
      await this.drive();
      return read(this);
    } finally {
      this.dispose();
    }
  }

  /** Lets the world go on after its outcome, for checks that ask its nodes something at the end. */
  async overtime(isOver: () => boolean): Promise<void> {
    this.overtimeIsOver = isOver;
    this.faults.ceased = true;
    while (this.step()) {
      if (!this.inTurn) this.breathe();
      await this.look();
    }
    this.overtimeIsOver = undefined;
  }

  dispose(): void {
    this.guests.dispose();
    this.storage.dispose();
    for (const extension of this.extensions) extension.dispose?.();
  }
}
