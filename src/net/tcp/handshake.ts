import { NO_BYTES } from '../../base/bytes.ts';
import { EADDRNOTAVAIL } from '../../base/errno.ts';
import { notify } from '../../timeline/timeline.ts';
import { type Endpoint, familyOf, isPrivateLoopback } from '../address.ts';
import type { Host } from '../host.ts';
import { type Link, linkBetween } from '../link.ts';
import type { Network } from '../network.ts';
import { ensurePort } from '../ports.ts';
import { findRoute } from '../route.ts';
import { findServiceRoute } from '../services.ts';
import { attemptsAt, noteAttempt } from './attempts.ts';
import { receiveReset } from './close.ts';
import { createEnd, createPath, type End, isGone, isSilent, type TcpSocket } from './connection.ts';
import { armKeepAlive } from './keep-alive.ts';
import { admit, findListener } from './listener.ts';
import { sendControl, sendSegment, tapHandshake } from './packets.ts';
import { awaitRetransmit, resetBackOff } from './retransmit.ts';
import { flush } from './send.ts';

/** As with a port that Docker publishes, though the socket then shows its real peer. */
function forwarded({ hosts }: Network, { host }: TcpSocket, asked: Endpoint): Endpoint {
  const forward = host.forwards.find(({ from }) => from === asked.port);
  if (
    !forward ||
    !isPrivateLoopback(host, asked.address) ||
    familyOf(asked.address) === 6 ||
    host.listeners.has(asked.port)
  ) {
    return asked;
  }
  return { address: hosts[forward.node]!.address, port: forward.port };
}

/** Starts the handshake. Returns 0 or a negated errno. */
export function connect(network: Network, socket: TcpSocket, asked: Endpoint): number {
  const destination = forwarded(network, socket, asked);
  const route = findServiceRoute(network, socket, destination) ?? findRoute(network, socket, destination);
  if (typeof route === 'number') return route;
  if (!ensurePort(network, socket)) return -EADDRNOTAVAIL;
  socket.local = { address: route.sourceAddress, port: socket.local.port };
  const out = linkBetween(network, socket.host, route.host);
  const back = linkBetween(network, route.host, socket.host);
  const end = createClientEnd(socket, route.host, route.destination, out, back);
  const { attempts } = end.connection;
  attempts.connects++;
  end.connection.askedNs = attempts.lastConnectNs = network.timeline.nowNs;
  noteAttempt(attempts, network.timeline.nowNs);
  network.ends.add(end);
  sendSyn(network, end);
  return 0;
}

export function createClientEnd(socket: TcpSocket, remoteHost: Host, remote: Endpoint, out: Link, back: Link): End {
  const key = `tcp:${out.from}>${out.to}#${out.connections++}`;
  return createEnd(socket, {
    connection: {
      client: socket,
      exchange: undefined,
      attempts: attemptsAt(socket.host, remoteHost, remote.port),
      askedNs: 0n,
      answeredNs: 0n,
      isPending: true,
      blackholedBy: undefined,
      severed: false,
      disowned: false,
      deferred: [],
    },
    peer: undefined,
    remote,
    remoteHost,
    out: createPath(out, `${key}:out`),
    back: createPath(back, `${key}:back`),
  });
}

export function sendSyn(network: Network, client: End): void {
  if (!sendControl(network, client, 'syn')) awaitRetransmit(network, client);
}

export function receiveSyn(network: Network, client: End): void {
  if (client.state !== 'connecting' || isGone(client)) return;
  const listener = findListener(client);
  const ignored = !client.remoteHost.up || (listener && listener.queue.length > listener.backlog);
  if (ignored) return awaitRetransmit(network, client);

  if (!client.out.link.direct || isSilent(client, client.back)) {
    if (!sendControl(network, client, listener ? 'syn-ack' : 'reset')) awaitRetransmit(network, client);
    return;
  }
  tapHandshake(network, client, listener ? 'syn-ack' : 'reset');
  if (!admit(network, client)) return receiveReset(network, client);
  establish(network, client);
}

export function receiveSynAck(network: Network, client: End): void {
  if (client.state !== 'connecting' || isGone(client)) return;
  establish(network, client);
  if (!sendSegment(network, client, NO_BYTES)) awaitRetransmit(network, client);
}

export function establish(network: Network, end: End): void {
  end.state = 'open';
  end.lastHeardNs = network.timeline.nowNs;
  resetBackOff(end);
  notify(network.timeline, end.socket.waitable);
  armKeepAlive(network, end);
  flush(network, end);
}
