// Guests' listening ports on the host's loopback.
import { createServer, type Server, type Socket } from 'node:net';
import type { Input, VisitEvent } from './inputs.ts';

/** A visitor that sends faster than the guest reads is made to wait. */
const UNSENT_LIMIT = 16;

export interface Port {
  node: number;
  port: number;
}

export class PublishedPorts {
  private readonly servers = new Map<number, Server>();
  private readonly sockets = new Map<number, Socket>();
  private lastVisit = 0;

  constructor(
    private readonly enter: (input: Input) => void,
    private readonly unsentChunks: (visit: number) => number,
    private readonly notice: (text: string) => void,
  ) {}

  get listening(): boolean {
    return this.servers.size > 0 || this.sockets.size > 0;
  }

  has(port: number): boolean {
    return this.servers.has(port);
  }

  publish({ node, port }: Port): void {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
      this.welcome(socket, { node, port }),
    );
    this.servers.set(port, server);
    server.on('error', (error: NodeJS.ErrnoException) => {
      const why = error.code === 'EADDRINUSE' ? 'it is already in use on this machine' : error.message;
      this.notice(`port ${port} cannot be published: ${why}. The guest goes on, out of reach from outside`);
    });
    server.listen(port, '127.0.0.1', () =>
      this.notice(
        `port ${port} is published on 127.0.0.1:${port}, and time runs at 1x; --no-live keeps the world sealed`,
      ),
    );
  }

  keepOnly(ports: Port[]): void {
    for (const [port, server] of this.servers) {
      if (ports.some((kept) => kept.port === port)) continue;
      server.close();
      this.servers.delete(port);
    }
  }

  private welcome(socket: Socket, port: Port): void {
    const visit = ++this.lastVisit;
    this.sockets.set(visit, socket);
    this.enter({ type: 'connect', visit, ...port });
    socket.on('data', (bytes: Buffer) => {
      this.enter({ type: 'data', visit, bytes });
      if (this.unsentChunks(visit) > UNSENT_LIMIT) socket.pause();
    });
    socket.on('end', () => this.enter({ type: 'end', visit }));
    socket.on('error', () => this.enter({ type: 'abort', visit }));
    socket.on('close', () => this.sockets.delete(visit));
  }

  relay({ visit, received, state }: VisitEvent): void {
    const socket = this.sockets.get(visit);
    if (!socket || socket.destroyed) return;
    if (this.unsentChunks(visit) <= UNSENT_LIMIT) socket.resume();
    for (const bytes of received) socket.write(bytes);
    if (state === 'ended') socket.end();
    if (state === 'failed') socket.resetAndDestroy();
  }

  close(): void {
    this.keepOnly([]);
    for (const socket of this.sockets.values()) socket.destroySoon();
  }
}
