// Guests' listening ports on the host's loopback.
import type { Server } from 'node:net';
import { listeners } from '../net/network.ts';
import type { Run } from '../run/run.ts';
import type { PublishedPort } from '../spec/scenario.ts';
import { type HostSockets, listenOnLoopback, whyNotListening } from './host-sockets.ts';

/** Which ports to publish besides those that the scenario names. `unclaimed` ones have had no guest connect. */
export type Publishing = 'all' | 'unclaimed' | 'named' | 'none';

export class PublishedPorts {
  private readonly published = new Map<number, PublishedPort & { server: Server }>();

  constructor(
    private readonly run: Run,
    private readonly sockets: HostSockets,
    private readonly publishing: Publishing,
  ) {}

  get any(): boolean {
    return this.published.size > 0;
  }

  /** A port that the scenario names stays while its node restarts. Any other lasts as long as the guest listens. */
  update(): void {
    const named = this.run.schedule.publish ?? [];
    const listening = listeners(this.run.state.world.network).filter(({ fixedPort }) => fixedPort);
    const among = (ports: { node: number; port: number }[], { node, port }: { node: number; port: number }) =>
      ports.some((other) => other.node === node && other.port === port);
    for (const port of this.published.values()) {
      if (!among([...named, ...listening], port)) this.withdraw(port.hostPort);
    }
    for (const port of named) if (among(listening, port)) this.publish(port);
    for (const { node, port, guestConnections } of listening) {
      const wanted = this.publishing === 'all' || (this.publishing === 'unclaimed' && guestConnections === 0);
      if (wanted && !among(named, { node, port })) this.publish({ node, port, hostPort: port });
    }
  }

  private publish({ node, port, hostPort }: PublishedPort): void {
    const { run } = this;
    const what = run.setup.attached ? `port ${port}` : `${run.schedule.nodes[node]!.name}:${port}`;
    const refuse = (why: string) =>
      run.notice(`${what} cannot be published: ${why}. The guest goes on, out of reach from outside`);
    const holder = this.published.get(hostPort);
    if (holder?.node === node && holder.port === port) return;
    if (holder) return refuse(`another node has 127.0.0.1:${hostPort}, so give it its own under "publish"`);

    const server = listenOnLoopback(hostPort, (socket) => this.sockets.welcome(socket, node, port))
      .on('error', (error) => refuse(whyNotListening(error)))
      .on('listening', () =>
        run.notice(
          `${what} is published on 127.0.0.1:${hostPort}, and time runs at 1x; --no-live keeps the world sealed`,
        ),
      );
    this.published.set(hostPort, { node, port, hostPort, server });
  }

  private withdraw(hostPort: number): void {
    this.published.get(hostPort)!.server.close();
    this.published.delete(hostPort);
  }

  close(): void {
    for (const hostPort of this.published.keys()) this.withdraw(hostPort);
  }
}

export function publishingFor({ schedule: { live, publish, untilNs }, setup }: Run): Publishing {
  if (live !== undefined) return live ? 'all' : 'none';
  return setup.attached && untilNs === undefined ? 'unclaimed' : publish ? 'named' : 'none';
}
