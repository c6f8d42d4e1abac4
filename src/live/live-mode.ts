// The user's side of a run: stdin, signals, published ports and real services, and the pace of time while any is live.
import { constants } from 'node:os';
import { present } from '../base/assert.ts';
import type { Inflow } from '../kernel/descriptors/console.ts';
import { nextActivityNs } from '../kernel/scheduling/turns.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { formatHostPort } from '../spec/host-port.ts';
import { earlier, MILLISECOND, NEVER } from '../timeline/time.ts';
import type { TimelineEvent } from '../world.ts';
import { HostSockets } from './host-sockets.ts';
import { readInherited, writeInherited } from './inherited.ts';
import { Inlet } from './inlet.ts';
import { PublishedPorts, type Publishing, publishingFor } from './ports.ts';
import { HostStdin } from './stdin.ts';

/** A port that no guest has connected to for this long is meant for someone outside. */
const UNCLAIMED_PORT_NS = 100n * MILLISECOND;
/** Lets a request be answered without waiting for the host's clock. */
const SLACK_NS = 2n * MILLISECOND;
/** Piped input goes live after this much silence, or once a piece has taken this long in all. */
const STDIN_SILENCE_MS = 3000;
const STDIN_PATIENCE_MS = 10_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export class LiveMode implements Extension {
  private run!: Run;
  private inlet!: Inlet;
  private sockets!: HostSockets;
  private ports!: PublishedPorts;
  private publishing!: Publishing;
  private listenersSeen = 0;
  private publishNs = NEVER;
  private stdin: HostStdin | undefined;
  private stdinIsLive = false;
  private stdinflow!: Inflow;
  private inherited: [fd: number, inflow: Inflow][] = [];
  /** While time is paced: the timeline less the host's clock, and how far that lets the world go. */
  private paceOffsetNs: bigint | undefined;
  private paceLimitNs = NEVER;
  /** The signal that the user sent to Weft, if any. */
  interruptedBy: number | undefined;
  /** Whether input came at times that the host chose, so that the seed alone cannot repeat the run. */
  wasLive = false;

  constructor(private readonly record: (input: TimedInput) => void) {}

  attach(run: Run): void {
    this.run = run;
    const { inflows } = run.state.world.console;
    this.stdinflow = present(inflows.get(0), 'stdin');
    this.inherited = [...inflows].filter(([fd]) => fd !== 0);
    this.inlet = new Inlet(run, 0, (timed) => {
      this.wasLive ||= this.stdinIsLive || 'visit' in timed.input;
      this.record(timed);
    });
    this.sockets = new HostSockets(run, this.inlet);
    this.publishing = publishingFor(run);
    this.ports = new PublishedPorts(run, this.sockets, this.publishing);
    for (const name of SIGNALS) process.on(name, this.onSignal);
  }

  // The first signal is the guest's to handle, if it is the user's own command. The second ends the run.
  private readonly onSignal = (name: NodeJS.Signals): void => {
    const forward = this.run.setup.attached && this.interruptedBy === undefined;
    this.interruptedBy = constants.signals[name];
    this.inlet.enter(forward ? { type: 'signal', signal: this.interruptedBy } : { type: 'quit' });
  };

  urgent(): boolean {
    return this.interruptedBy !== undefined;
  }

  private get stdinWantedNs(): bigint {
    return this.stdinflow.wantedNs;
  }

  /** When the world must wait for more from stdin, unless that is live, or from an inherited descriptor. */
  private get inputWantedNs(): bigint {
    let wantedNs = this.stdinIsLive ? NEVER : this.stdinWantedNs;
    for (const [, inflow] of this.inherited) wantedNs = earlier(wantedNs, inflow.wantedNs);
    return wantedNs;
  }

  private get awaitsInput(): boolean {
    return this.ports.any || this.sockets.anyOpen || (this.stdinIsLive && this.stdinWantedNs !== NEVER);
  }

  private get isLive(): boolean {
    return this.publishing === 'all' || this.awaitsInput;
  }

  limitNs(): bigint {
    const { listenersChanged } = this.run.state.world.network;
    if (listenersChanged !== this.listenersSeen && this.publishing !== 'none') {
      this.listenersSeen = listenersChanged;
      const delayNs = this.publishing === 'unclaimed' ? UNCLAIMED_PORT_NS : 1n;
      this.publishNs = earlier(this.publishNs, this.inlet.reachedNs + delayNs);
    }
    // By the next breath, a world at full speed could have run into every timeout that it has.
    if (this.paceOffsetNs === undefined && this.isLive) this.pace();
    return earlier(earlier(this.publishNs, this.paceLimitNs), this.inputWantedNs);
  }

  /** Returns the virtual time that matches the host's clock, while there is one. */
  private pace(): bigint | undefined {
    const hostNs = process.hrtime.bigint();
    this.paceOffsetNs = this.isLive ? (this.paceOffsetNs ?? this.inlet.reachedNs - hostNs) : undefined;
    const pacedNs = this.paceOffsetNs === undefined ? undefined : hostNs + this.paceOffsetNs;
    this.paceLimitNs = pacedNs === undefined ? NEVER : pacedNs + SLACK_NS;
    return pacedNs;
  }

  private takeStdin() {
    this.stdinflow.wantedNs = NEVER;
    return { type: 'stdin', bytes: this.stdin!.take() } as const;
  }

  breathe(): void {
    const pacedNs = this.pace();
    if (this.stdinIsLive && this.stdinWantedNs !== NEVER && this.stdin!.hasAnything) this.inlet.enter(this.takeStdin());
    this.inlet.injectArrivals(pacedNs);
  }

  /** The world waits for piped input, so that it arrives at a time that does not depend on the host. */
  private async supplyStdin(): Promise<void> {
    const stdin = (this.stdin ??= new HostStdin(() => this.inlet.wake()));
    const wantedNs = this.stdinWantedNs;
    const awaitChunk = async (patienceMs: number, silenceMs: number) => {
      const startMs = performance.now();
      const leftMs = () =>
        Math.min(startMs + patienceMs, Math.max(startMs, stdin.lastArrivalMs) + silenceMs) - performance.now();
      while (!stdin.hasWholeChunk && !this.urgent() && leftMs() > 0) await this.inlet.sleep(leftMs());
    };
    if (!process.stdin.isTTY) await awaitChunk(STDIN_PATIENCE_MS, STDIN_SILENCE_MS);
    if (!stdin.hasWholeChunk && this.publishing === 'none' && !process.stdin.isTTY) {
      this.run.notice('a guest wants stdin, and the sealed world waits until more of it comes or it is closed');
      await awaitChunk(Infinity, Infinity);
    }
    if (stdin.hasWholeChunk) return this.inlet.inject(this.takeStdin(), wantedNs);
    if (!process.stdin.isTTY && !this.urgent()) {
      this.run.notice('stdin is still open, so it enters as it comes and time runs at 1x');
    }
    this.stdinIsLive = true;
  }

  private async supplyInherited(wantedNs: bigint): Promise<void> {
    const [fd, inflow] = present(
      this.inherited.find(([, inflow]) => inflow.wantedNs === wantedNs),
      'an input',
    );
    let bytes: Buffer | undefined;
    const reading = readInherited(fd).then((piece) => (bytes = piece));
    for (const startMs = performance.now(); !bytes && !this.urgent();) {
      await Promise.race([reading, this.inlet.sleep(STDIN_SILENCE_MS)]).finally(() => this.inlet.wake());
      if (performance.now() - startMs < STDIN_SILENCE_MS) continue;
      this.run.notice(`a guest reads descriptor ${fd}, and the world waits until more of it comes or it is closed`);
    }
    inflow.wantedNs = NEVER;
    if (bytes) this.inlet.inject({ type: 'stdin', fd, bytes }, wantedNs);
  }

  passOn(fd: number, bytes: Uint8Array): void {
    if (!writeInherited(fd, bytes)) this.run.notice(`the reader of descriptor ${fd} has gone`);
  }

  async standstill(): Promise<boolean> {
    const nextNs = nextActivityNs(this.run.kernel);
    const limitNs = this.run.limitNs();
    const dueNs = earlier(earlier(nextNs, this.publishNs), this.inputWantedNs);
    const untilNs = this.run.schedule.untilNs ?? NEVER;
    if (nextNs < limitNs) return true;
    if (limitNs === untilNs || (dueNs === NEVER && !this.awaitsInput)) return false;
    if (limitNs === this.publishNs) {
      this.publishNs = NEVER;
      this.ports.update();
    } else if (limitNs === this.stdinWantedNs && !this.stdinIsLive) await this.supplyStdin();
    else if (limitNs === this.inputWantedNs) await this.supplyInherited(limitNs);
    else await this.inlet.sleep(Number(earlier(dueNs, untilNs) - limitNs) / 1e6);
    this.breathe();
    return true;
  }

  runEvent(event: TimelineEvent): void {
    if (event.owner !== 'visit') return;
    if (event.step === 'news') this.sockets.relay(event);
    if (event.step !== 'dialled') return;
    const service = this.run.schedule.allow![event.service]!;
    this.run.notice(`a guest connects to the real ${formatHostPort(service)}, and time runs at 1x while it does`);
    this.sockets.dial(event.visit, service);
  }

  setRawInput(raw: boolean): void {
    if (process.stdin.isTTY) process.stdin.setRawMode(raw);
  }

  dispose(): void {
    for (const name of SIGNALS) process.off(name, this.onSignal);
    this.stdin?.close();
    this.ports?.close();
    this.sockets?.close();
  }
}
