// The real half of each visit.
import type { Server, Socket } from 'node:net';
import { net } from '../base/builtins.ts';
import { bytesUnderWay } from '../net/client.ts';
import type { VisitNews } from '../run/input/visits.ts';
import type { Run } from '../run/run.ts';
import { formatHostPort, type HostPort } from '../spec/host-port.ts';
import type { Inlet } from './inlet.ts';

/** Whichever side sends faster than the other reads is made to wait. */
const UNSENT_CHUNKS = 16;
const UNREAD_BYTES = 1 << 20;
const AS_IT_COMES = { allowHalfOpen: true, noDelay: true };

export function listenOnLoopback(port: number, accepted: (socket: Socket) => void): Server {
  return net().createServer(AS_IT_COMES, accepted).listen(port, '127.0.0.1');
}

export function whyNotListening(error: NodeJS.ErrnoException): string {
  return error.code === 'EADDRINUSE' ? 'it is already in use on this machine' : error.message;
}

export class HostSockets {
  private readonly sockets = new Map<number, Socket>();

  constructor(
    private readonly run: Run,
    private readonly inlet: Inlet,
    private lastVisit = 0,
  ) {}

  get anyOpen(): boolean {
    return this.sockets.size > 0;
  }

  /** Leads a visitor to a guest's port. */
  welcome(socket: Socket, node: number, port: number): void {
    this.inlet.enter({ type: 'connect', visit: ++this.lastVisit, node, port });
    this.adopt(this.lastVisit, socket);
  }

  /** Leads a guest to a real service. */
  dial(visit: number, service: HostPort): void {
    const socket = net().connect({ ...service, ...AS_IT_COMES });
    const refused = ({ code, message }: NodeJS.ErrnoException) =>
      this.run.notice(`${formatHostPort(service)} cannot be reached (${code ?? message}), so the guest gets a reset`);
    socket.on('error', refused).on('connect', () => socket.off('error', refused));
    this.adopt(visit, socket);
  }

  private isAhead(visit: number): boolean {
    return (this.run.state.visits.get(visit)?.unsent.length ?? 0) > UNSENT_CHUNKS;
  }

  private adopt(visit: number, socket: Socket): void {
    this.sockets.set(visit, socket);
    socket.on('data', (bytes: Buffer) => {
      this.inlet.enter({ type: 'data', visit, bytes });
      if (this.isAhead(visit)) socket.pause();
    });
    socket.on('end', () => this.inlet.enter({ type: 'end', visit }));
    socket.on('error', () => this.inlet.enter({ type: 'abort', visit }));
    socket.on('close', () => {
      this.sockets.delete(visit);
      this.inlet.wake();
    });
  }

  relay({ visit, received, state, isOver }: VisitNews): void {
    const socket = this.sockets.get(visit);
    if (!socket || socket.destroyed) return;
    if (!this.isAhead(visit)) socket.resume();
    for (const bytes of received) socket.write(bytes);
    if (socket.writableLength > UNREAD_BYTES && socket.listenerCount('drain') === 0 && state === 'open') {
      this.inlet.enter({ type: 'hold', visit });
      socket.once('drain', () => this.inlet.enter({ type: 'release', visit }));
    }
    if (state === 'failed') socket.resetAndDestroy();
    else if (isOver) socket.destroySoon();
    else if (state === 'ended') socket.end();
  }

  /** What guests have sent still goes out. Returns the visits that were open. */
  close(): number[] {
    const { visits, world } = this.run.state;
    for (const [id, socket] of this.sockets) {
      const visit = visits.get(id);
      if (visit && socket.writable) for (const bytes of bytesUnderWay(world.network, visit.client)) socket.write(bytes);
      if (socket.connecting) socket.destroy();
      else socket.destroySoon();
    }
    return [...this.sockets.keys()];
  }
}
