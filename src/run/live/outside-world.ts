// The user's side of a run: stdin, signals and published ports, and the pace of time while any of them is live.
import { constants } from 'node:os';
import { nextActivityNs } from '../../kernel/scheduling/turns.ts';
import { listeners } from '../../net/network.ts';
import { earlier, later, MILLISECOND, NEVER } from '../../timeline/time.ts';
import type { TimelineEvent } from '../../timeline/timeline.ts';
import type { Run } from '../run.ts';
import type { Extension } from '../setup.ts';
import { type Input, scheduleInput, type TimedInput } from './inputs.ts';
import { PublishedPorts } from './ports.ts';
import { HostStdin } from './stdin.ts';

/** A port that no guest has connected to for this long is meant for someone outside. */
const UNCLAIMED_PORT_NS = 100n * MILLISECOND;
const STDIN_PATIENCE_MS = 2000;
const LONGEST_SLEEP_MS = 60_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `auto` goes live when a guest seems to wait for the outside. */
export type Liveness = 'auto' | 'always' | 'never';

export class OutsideWorld implements Extension {
  private run!: Run;
  private readonly arrived: Input[] = [];
  private sequence = 0;
  private lastInputNs = 0n;
  private wakeUp: (() => void) | undefined;
  private ports: PublishedPorts | undefined;
  private listenersSeen = 0;
  private publishNs = NEVER;
  private stdin: HostStdin | undefined;
  private stdinIsLive = false;
  /** While time is paced: the timeline less the host's clock, and how far that lets the world go. */
  private paceOffsetNs: bigint | undefined;
  private paceLimitNs = NEVER;
  /** The signal that the user sent to Weft, if any. */
  interruptedBy: number | undefined;

  constructor(
    private readonly liveness: Liveness,
    private readonly record: (input: TimedInput) => void,
  ) {}

  attach(run: Run): void {
    this.run = run;
    for (const name of SIGNALS) process.on(name, this.onSignal);
  }

  // The first signal is the guest's to handle, if it is the user's own command. The second ends the run.
  private readonly onSignal = (name: NodeJS.Signals): void => {
    const forward = this.run.setup.attached && this.interruptedBy === undefined;
    this.interruptedBy = constants.signals[name];
    this.enter(forward ? { type: 'signal', signal: this.interruptedBy } : { type: 'quit' });
  };

  private enter(input: Input): void {
    this.arrived.push(input);
    this.wakeUp?.();
  }

  urgent(): boolean {
    return this.interruptedBy !== undefined;
  }

  private get reachedNs(): bigint {
    const { timeline, scheduler } = this.run.state.world;
    return later(timeline.nowNs, scheduler.reachedNs);
  }

  private get stdinWantedNs(): bigint {
    return this.run.state.world.console.inputWantedNs;
  }

  limitNs(): bigint {
    const { network } = this.run.state.world;
    if (network.listenersChanged !== this.listenersSeen && this.liveness !== 'never') {
      this.listenersSeen = network.listenersChanged;
      this.publishNs = earlier(this.publishNs, this.reachedNs + (this.liveness === 'always' ? 1n : UNCLAIMED_PORT_NS));
    }
    return earlier(earlier(this.publishNs, this.paceLimitNs), this.stdinIsLive ? NEVER : this.stdinWantedNs);
  }

  private inject(input: Input, atNs: bigint): void {
    if (input.type === 'stdin') this.run.state.world.console.inputWantedNs = NEVER;
    scheduleInput(this.run, { atNs, input }, this.sequence++);
    this.record({ atNs, input });
    this.lastInputNs = atNs;
  }

  private get isLive(): boolean {
    return this.liveness === 'always' || !!this.ports?.listening || (this.stdinIsLive && this.stdinWantedNs !== NEVER);
  }

  breathe(): void {
    const hostNs = process.hrtime.bigint();
    this.paceOffsetNs = this.isLive ? (this.paceOffsetNs ?? this.reachedNs - hostNs) : undefined;
    const pacedNs = this.paceOffsetNs === undefined ? undefined : hostNs + this.paceOffsetNs;
    if (this.stdinIsLive && this.stdinWantedNs !== NEVER && this.stdin!.hasAnything) {
      this.arrived.push({ type: 'stdin', bytes: this.stdin!.take() });
    }
    const atNs = later(later(this.reachedNs + 1n, this.lastInputNs), pacedNs ?? 0n);
    for (const input of this.arrived.splice(0)) this.inject(input, atNs);
    // A little slack lets a request be answered without waiting for the host's clock.
    this.paceLimitNs = pacedNs === undefined ? NEVER : later(pacedNs, this.lastInputNs) + 2n * MILLISECOND;
  }

  private sleep(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wakeUp?.(), Math.min(timeoutMs, LONGEST_SLEEP_MS));
      this.wakeUp = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private publish(): void {
    const { world, visits } = this.run.state;
    const unsentChunks = (visit: number) => visits.get(visit)?.unsent.length ?? 0;
    this.ports ??= new PublishedPorts(
      (input) => this.enter(input),
      unsentChunks,
      (text) => this.run.notice(text),
    );
    this.publishNs = NEVER;
    const fixed = listeners(world.network).filter((listener) => listener.fixedPort);
    this.ports.keepOnly(fixed);
    for (const listener of fixed) {
      const wanted = this.liveness === 'always' || listener.guestConnections === 0;
      if (wanted && !this.ports.has(listener.port)) this.ports.publish(listener);
    }
  }

  /** The world waits for piped input, so that it arrives at a time that does not depend on the host. */
  private async supplyStdin(): Promise<void> {
    const stdin = (this.stdin ??= new HostStdin(() => this.wakeUp?.()));
    const waitUntil = async (done: () => boolean, deadlineMs: number) => {
      while (!done() && !this.urgent() && performance.now() < deadlineMs)
        await this.sleep(deadlineMs - performance.now());
    };
    if (!process.stdin.isTTY) await waitUntil(() => stdin.hasWholeChunk, performance.now() + STDIN_PATIENCE_MS);
    if (!stdin.hasWholeChunk && this.liveness === 'never' && !process.stdin.isTTY) {
      this.run.notice('a guest wants stdin, and the sealed world waits until more of it comes or it is closed');
      await waitUntil(() => stdin.hasWholeChunk, Infinity);
    }
    if (stdin.hasWholeChunk)
      return this.inject({ type: 'stdin', bytes: stdin.take() }, later(this.stdinWantedNs, this.lastInputNs));
    if (!process.stdin.isTTY) this.run.notice('stdin is still open, so it enters as it comes and time runs at 1x');
    this.stdinIsLive = true;
  }

  async standstill(): Promise<boolean> {
    const [nextNs, limitNs] = [nextActivityNs(this.run.kernel), this.run.limitNs()];
    if (nextNs < limitNs) return true;
    if (limitNs === this.run.schedule.untilNs || limitNs === NEVER) return false;
    if (limitNs === this.publishNs) this.publish();
    else if (limitNs === this.stdinWantedNs && !this.stdinIsLive) await this.supplyStdin();
    else if (nextNs === NEVER && this.liveness === 'always' && !this.ports?.listening && !this.stdinIsLive)
      return false;
    else
      await this.sleep(
        Number(earlier(earlier(nextNs, this.publishNs), this.run.schedule.untilNs ?? NEVER) - limitNs) / 1e6,
      );
    this.breathe();
    return true;
  }

  runEvent(event: TimelineEvent): void {
    if (event.owner === 'visit') this.ports?.relay(event);
  }

  setRawInput(raw: boolean): void {
    if (process.stdin.isTTY) process.stdin.setRawMode(raw);
  }

  dispose(): void {
    for (const name of SIGNALS) process.off(name, this.onSignal);
    this.stdin?.close();
    this.ports?.close();
  }
}
