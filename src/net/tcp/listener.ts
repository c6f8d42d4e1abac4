import { EADDRINUSE, EINVAL } from '../../base/errno.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { chooseReceiver, covers, ensurePort, holdPort, isPortContested } from '../ports.ts';
import { closeEnd } from './close.ts';
import { createEnd, createTcpSocket, type End, isOutside, type TcpSocket } from './connection.ts';
import { establish } from './handshake.ts';

/** Linux's `net.core.somaxconn`. */
export const LARGEST_BACKLOG = 4096;

export interface Listener {
  socket: TcpSocket;
  backlog: number;
  queue: End[];
  lastAccepted: End | undefined;
  guestConnections: number;
}

export function clampBacklog(backlog: number): number {
  return backlog < 0 ? LARGEST_BACKLOG : Math.min(backlog, LARGEST_BACKLOG);
}

export function listen(network: Network, socket: TcpSocket, backlog: number): number {
  if (socket.end) return -EINVAL;
  if (!socket.listener) {
    if (!ensurePort(network, socket) || isPortContested(socket)) return -EADDRINUSE;
    socket.listener = { socket, backlog, queue: [], lastAccepted: undefined, guestConnections: 0 };
    const { listeners } = socket.host;
    listeners.set(socket.local.port, [...(listeners.get(socket.local.port) ?? []), socket.listener]);
    network.listenersChanged++;
  }
  socket.listener.backlog = clampBacklog(backlog);
  return 0;
}

export function stopListening(network: Network, listener: Listener, powerCut: boolean): void {
  const { socket } = listener;
  const { listeners } = socket.host;
  const others = listeners.get(socket.local.port)!.filter((other) => other !== listener);
  if (others.length > 0) listeners.set(socket.local.port, others);
  else listeners.delete(socket.local.port);
  socket.listener = undefined;
  network.listenersChanged++;
  for (const end of listener.queue) closeEnd(network, end, powerCut ? 'power-cut' : 'abort');
  notify(network.timeline, socket.waitable);
}

export function findListener(client: End): Listener | undefined {
  const { address, port } = client.remote;
  const candidates = client.remoteHost.listeners.get(port)?.filter(({ socket }) => covers(socket, address)) ?? [];
  return chooseReceiver(candidates, ({ socket }) => socket, client.socket.local);
}

/** Makes the server's end and queues it. As with SYN cookies, the server kept nothing of the handshake until now. */
export function admit(network: Network, client: End): End | undefined {
  const listener = client.connection.disowned ? undefined : findListener(client);
  client.connection.disowned = !listener;
  if (!listener) return undefined;
  const { host, family, options, inertOptions, fixedPort } = listener.socket;
  const socket = Object.assign(createTcpSocket(host, family), { inertOptions, fixedPort, local: client.remote });
  Object.assign(socket.options, options);
  holdPort(socket);
  const end = createEnd(socket, {
    connection: client.connection,
    peer: client,
    remote: client.socket.local,
    remoteHost: client.socket.host,
    out: client.back,
    back: client.out,
  });
  client.peer = end;
  end.announced = true;
  network.ends.add(end);
  listener.queue.push(end);
  if (!isOutside(client)) listener.guestConnections++;
  notify(network.timeline, listener.socket.waitable);
  establish(network, end);
  return end;
}

export function accept(listener: Listener): TcpSocket | undefined {
  const end = listener.queue.shift();
  if (end) listener.lastAccepted = end;
  return end?.socket;
}
