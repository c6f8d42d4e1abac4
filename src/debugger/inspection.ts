// Lets a debugger on the host attach to one guest, and holds the whole world whenever that guest is paused.
import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { UsageError } from '../base/errors.ts';
import { nextActivityNs } from '../kernel/scheduling/turns.ts';
import { HostSockets, listenOnLoopback, whyNotListening } from '../live/host-sockets.ts';
import { Inlet } from '../live/inlet.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { roughDuration } from '../spec/duration.ts';
import { later, MICROSECOND, NEVER, SECOND } from '../timeline/time.ts';
import { addEventFirst } from '../timeline/timeline.ts';
import type { GuestNode, TimelineEvent } from '../world.ts';
import { OwnSession } from './own-session.ts';
import { Target } from './target.ts';

/** The debugger's visits and inputs are numbered above any that a run has recorded. */
const FIRST_NUMBER = 2 ** 40;
const RETRY_NS = 200n * MICROSECOND;
const PATIENCE_NS = 10n * SECOND;
/** A held world may go this far past the last message or the paused guest's last step, so that it can answer. */
const GRACE_NS = 100n * MICROSECOND;

export class Inspection implements Extension {
  private run!: Run;
  private inlet!: Inlet;
  private sockets!: HostSockets;
  private server: Server | undefined;
  private session: OwnSession | undefined;
  private readonly target: Target;
  private debuggers = 0;
  private activeNs = 0n;
  /** Whether the run came to its first stop. */
  hasHeld = false;

  constructor(
    node: number,
    private readonly atNs: bigint,
  ) {
    this.target = new Target(node);
  }

  async listen(port: number): Promise<void> {
    this.server = listenOnLoopback(port, (socket) => this.welcome(socket));
    await once(this.server, 'listening').catch((error: Error) => {
      throw new UsageError(`port ${port} cannot be opened: ${whyNotListening(error)}; --inspect-port names another`);
    });
  }

  attach(run: Run): void {
    this.run = run;
    this.inlet = new Inlet(run, FIRST_NUMBER);
    this.sockets = new HostSockets(run, this.inlet, FIRST_NUMBER);
    this.tryAt(this.atNs);
  }

  private tryAt(atNs: bigint): void {
    addEventFirst(this.run.state.world.timeline, atNs, 2 * FIRST_NUMBER, { owner: 'moment' });
  }

  private get name(): string {
    return this.run.schedule.nodes[this.target.node]!.name;
  }

  output(node: GuestNode, stream: 1 | 2, bytes: Uint8Array): void {
    if (node.index === this.target.node && stream === 2 && !this.session) this.target.readOutput(bytes);
  }

  private tryToOpen(): void {
    const address = this.target.open(this.run);
    const { nowNs } = this.run.state.world.timeline;
    if (address) this.session = new OwnSession(this.inlet, FIRST_NUMBER, address);
    else if (nowNs < this.atNs + PATIENCE_NS) this.tryAt(nowNs + RETRY_NS);
    else {
      const why = this.target.process
        ? 'did not announce an inspector on its stderr; does it handle SIGUSR1 itself?'
        : 'runs no Node process';
      throw new UsageError(
        `--inspect: from ${roughDuration(this.atNs)} to ${roughDuration(nowNs)}, ${this.name} ${why}`,
      );
    }
  }

  private welcome(socket: Socket): void {
    if (!this.hasHeld || !this.session) return void socket.destroy();
    this.sockets.welcome(socket, this.target.node, this.session.address.port);
    // The other visitors only ask what there is to debug.
    socket.once('data', (request: Buffer) => {
      if (!/^upgrade: *websocket/im.test(request.toString())) return;
      this.debuggers++;
      socket.on('close', () => --this.debuggers === 0 && this.detach((input) => this.inlet.enter(input)));
    });
  }

  /** Node resumes, or goes on exiting, once no session is left. */
  private detach(send: Inlet['enter']): void {
    if (!this.session) return;
    for (const visit of [this.session.visit, ...this.sockets.close()]) send({ type: 'abort', visit });
    this.session = undefined;
  }

  private announce({ address }: OwnSession): void {
    const where = `127.0.0.1:${(this.server!.address() as AddressInfo).port}`;
    this.hasHeld = true;
    this.run.notice(
      `${this.name} is held at ${roughDuration(this.inlet.reachedNs)}, and the world with it; ` +
        `attach chrome://inspect or VS Code to ${where} (ws://${where}${address.path})`,
    );
  }

  runEvent(event: TimelineEvent): void {
    if (event.owner === 'moment') return this.tryToOpen();
    const { session } = this;
    if (event.owner !== 'visit' || event.step !== 'news' || !session || event.visit < FIRST_NUMBER) return;
    if (event.visit !== session.visit) return this.sockets.relay(event);
    session.hear(event);
    if (session.state === 'over') this.detach((input) => this.inlet.inject(input));
    else if (session.state === 'paused' && !this.hasHeld) this.announce(session);
  }

  limitNs(): bigint {
    if (this.session?.state !== 'paused') return NEVER;
    const { scheduler, network } = this.run.state.world;
    if ([scheduler.running, ...scheduler.queue].some((space) => space?.owner === this.target.process)) {
      this.activeNs = this.inlet.reachedNs;
    }
    return later(later(this.activeNs, this.inlet.lastInputNs), network.outsideLink.lastArrivalNs) + GRACE_NS;
  }

  breathe(): void {
    this.inlet.injectArrivals();
  }

  async standstill(): Promise<boolean> {
    const limitNs = this.run.limitNs();
    if (nextActivityNs(this.run.kernel) < limitNs) return true;
    if (this.session?.state !== 'paused' || limitNs === this.run.schedule.untilNs) return false;
    await this.inlet.sleep(Infinity);
    this.breathe();
    return true;
  }

  dispose(): void {
    this.server?.close();
    this.sockets?.close();
  }
}
