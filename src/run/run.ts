// Joins a world to the host: its guests, its files and the loop that drives it.
import { readFileSync, rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { packagePath } from '../base/package-path.ts';
import { afterCall, beforeCall, clockTicked } from '../faults/anchors.ts';
import { armEvents } from '../faults/arm.ts';
import type { CallLog } from '../faults/call-log.ts';
import { runFaultEvent } from '../faults/fire.ts';
import type { FaultState, Stage } from '../faults/stage.ts';
import { HostGuests } from '../host/guests.ts';
import { nameScratch, scratchRoot } from '../host/scratch.ts';
import { createStorage, type HostStorage } from '../host/storage/index.ts';
import type { Outside } from '../kernel/outside.ts';
import { sendKeys } from '../kernel/process/create.ts';
import { type Space, spacesOf } from '../kernel/process/process.ts';
import { type Bounds, nextActivityNs, serve, startNextTurn } from '../kernel/scheduling/turns.ts';
import type { GuestNode, Kernel } from '../kernel/world.ts';
import { earlier, NEVER } from '../timeline/time.ts';
import type { TimelineEvent } from '../timeline/timeline.ts';
import { outcomeAtRest } from './ending.ts';
import { countOutput } from './flood.ts';
import { nodeExited, runLifecycleEvent, start, startWaitingNodes, stop } from './lifecycle.ts';
import { runInputEvent } from './live/inputs.ts';
import { runVisitEvent } from './live/visits.ts';
import type { Outcome } from './outcome.ts';
import type { Schedule } from './schedule.ts';
import type { Extension, RunSetup } from './setup.ts';
import { createRunState, type RunState } from './state.ts';
import { addToTail } from './tail.ts';
import { awaitTurnEnd } from './watchdog.ts';

const BREATH_MS = 10;
let doorLibrary: Uint8Array | undefined;

export class Run implements Stage, Bounds {
  kernel: Kernel;
  crossings = 0;
  /** The space whose guest is running on the host right now. */
  private inTurn: Space | undefined;
  /** While the world goes on after its outcome, this says when that is over. */
  private overtimeIsOver: (() => boolean) | undefined;
  private readonly noticed = new Set<string>();
  private readonly limiters: Extension[];

  private constructor(
    public state: RunState,
    readonly setup: RunSetup,
    readonly extensions: Extension[],
    readonly guests: HostGuests,
    readonly storage: HostStorage,
    private readonly scratchDir: string,
    /** Records every call, for a rehearsal or a snapshot. */
    readonly log: CallLog | undefined,
  ) {
    this.kernel = { world: state.world, outside: this.outside() };
    this.limiters = extensions.filter((extension) => extension.limitNs !== undefined);
  }

  static start(schedule: Schedule, setup: RunSetup, extensions: Extension[], log?: CallLog): Run {
    const [guests, scratchDir] = [new HostGuests(setup.transport), nameScratch()];
    const hiddenPaths = [...setup.hiddenPaths, scratchRoot()];
    const storage = createStorage({ scratchDir, hiddenPaths, rootMap: setup.rootMap });
    const state = createRunState(schedule, storage, setup.attached, setup.terminal);
    const run = new Run(state, setup, extensions, guests, storage, scratchDir, log);
    armEvents(run, schedule.events, undefined, log !== undefined);
    return run;
  }

  /** A copy of this run as it stands, which goes on with another schedule. This run must have had no events. */
  fork(schedule: Schedule, extensions: Extension[]): Run {
    const [state, scratchDir] = [structuredClone(this.state), nameScratch()];
    state.world.scenario = schedule;
    const run = new Run(
      state,
      this.setup,
      extensions,
      this.guests.copy(),
      this.storage.fork(scratchDir),
      scratchDir,
      undefined,
    );
    armEvents(run, schedule.events, this.log, false);
    return run;
  }

  get faults(): FaultState {
    return this.state.faults;
  }

  get schedule(): Schedule {
    return this.state.world.scenario as Schedule;
  }

  start(node: GuestNode, always: boolean): void {
    start(this, node, always);
  }

  stop(node: GuestNode, mode: 'power' | 'kill' | 'graceful'): boolean {
    return stop(this, node, mode);
  }

  reseed(): void {
    const { world } = this.state;
    world.timeline.seed = this.schedule.seed;
    for (const node of world.nodes) for (const space of spacesOf(node)) sendKeys(this.kernel, space);
  }

  /** The first outcome stands. */
  end(outcome: Outcome): void {
    this.state.outcome ??= outcome;
  }

  notice(text: string): void {
    if (!this.noticed.has(text)) this.setup.notice(text);
    this.noticed.add(text);
  }

  limitNs(): bigint {
    if (this.state.outcome) return this.overtimeIsOver?.() === false ? NEVER : 0n;
    let limitNs = this.schedule.untilNs ?? NEVER;
    for (const extension of this.limiters) limitNs = earlier(limitNs, extension.limitNs!());
    return limitNs;
  }

  private runEvent(event: TimelineEvent): void {
    if (event.owner === 'fault') runFaultEvent(this, event);
    else if (event.owner === 'lifecycle') runLifecycleEvent(this, event);
    else if (event.owner === 'input') runInputEvent(this, event);
    else if (event.owner === 'visit') runVisitEvent(this, event);
    else for (const extension of this.extensions) extension.runEvent?.(event);
  }

  private isCommand(node: GuestNode): boolean {
    return node.index === this.state.observerMachine?.index;
  }

  private outside(): Outside {
    return {
      storage: this.storage,
      guests: this.guests,
      doorLibrary: (doorLibrary ??= readFileSync(packagePath('dist/weft-door.so'))),
      notice: (text) => this.notice(text),
      unsupported: (what) => {
        this.state.unsupported.add(what);
        this.notice(`a guest used ${what}, which Weft does not model`);
      },
      output: (node, stream, bytes) => {
        if (this.isCommand(node)) return this.extensions.forEach((each) => each.commandOutput?.(node, stream, bytes));
        addToTail(this.state.nodes[node.index]!, bytes);
        countOutput(this, node, bytes.length);
        for (const extension of this.extensions) extension.output?.(node, stream, bytes);
      },
      assertions: (node, bytes) => this.extensions.forEach((extension) => extension.assertions?.(node, bytes)),
      setRawInput: (raw) => this.extensions.forEach((extension) => extension.setRawInput?.(raw)),
      nodeExited: (node, waitStatus) => {
        if (this.isCommand(node)) this.extensions.forEach((extension) => extension.commandExited?.(node, waitStatus));
        else nodeExited(this, node, waitStatus);
      },
      runEvent: (event) => this.runEvent(event),
      beforeCall: (call) => beforeCall(this, call, this.log),
      afterCall: (call) => afterCall(this, call),
      clockTicked: (node, ticks, atCall) => clockTicked(this, node, ticks, atCall, this.log),
    };
  }

  /** Runs for a few milliseconds. Returns false if nothing can happen before the limit. */
  private step(): boolean {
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
      if ((++this.crossings % 16 === 0 && performance.now() > deadlineMs) || overdue) return true;
    }
  }

  private breathe(): void {
    this.guests.sweep();
    for (const extension of this.extensions) extension.breathe?.();
  }

  private async goesOnAfterStandstill(): Promise<boolean> {
    for (const extension of this.extensions) if (!this.state.outcome && (await extension.standstill?.())) return true;
    const [nextNs, untilNs] = [nextActivityNs(this.kernel), this.schedule.untilNs ?? NEVER];
    if (nextNs >= untilNs && !this.state.outcome) this.end(outcomeAtRest(this.state, nextNs !== NEVER));
    return false;
  }

  /** Goes on until the run has its outcome, or an extension holds it at a limit. */
  async drive(): Promise<void> {
    for (const extension of this.extensions) extension.attach?.(this);
    for (let going = true; going;) {
      going = this.step();
      if (!this.inTurn) this.breathe();
      if (going) await setImmediate();
      else going = await this.goesOnAfterStandstill();
    }
    if (this.state.outcome) for (const extension of this.extensions) await extension.conclude?.();
  }

  /** Lets the world go on after its outcome, for checks that ask its nodes something at the end. */
  async overtime(isOver: () => boolean): Promise<void> {
    this.overtimeIsOver = isOver;
    this.faults.ceased = true;
    while (this.step()) {
      if (!this.inTurn) this.breathe();
      await setImmediate();
    }
    this.overtimeIsOver = undefined;
  }

  dispose(): void {
    this.guests.dispose();
    this.storage.dispose();
    rmSync(this.scratchDir, { recursive: true, force: true });
    for (const extension of this.extensions) extension.dispose?.();
  }
}
