import { peekBytes } from '../../base/byte-queue.ts';
import { EAGAIN, EALREADY, ECONNABORTED, EINPROGRESS, EINVAL, EISCONN, ENOTCONN, EPIPE } from '../../base/errno.ts';
import { formatEndpoint } from '../../net/address.ts';
import type { Network } from '../../net/network.ts';
import { bind } from '../../net/ports.ts';
import { takeError } from '../../net/socket.ts';
import { abort, closeTcp, shutdown } from '../../net/tcp/close.ts';
import { type End, isFinished, type TcpSocket } from '../../net/tcp/connection.ts';
import { connect } from '../../net/tcp/handshake.ts';
import { accept, listen } from '../../net/tcp/listener.ts';
import { consume } from '../../net/tcp/receive.ts';
import { LARGEST_SEGMENT_BYTES, sendRoom, unseenForNs, write } from '../../net/tcp/send.ts';
import { queuedBytes } from '../../net/tcp/window.ts';
import { POLLERR, POLLHUP, POLLRDHUP, READABLE, WRITABLE } from '../descriptors/flags.ts';
import { AF_UNSPEC, IP_DOMAINS, IPPROTO_TCP, MSG_PEEK, MSG_TRUNC, MSG_WAITALL, SOCK_STREAM } from './constants.ts';
import { decodeEndpoint, encodeEndpoint } from './names.ts';
import type { Protocol } from './protocol.ts';
import { nameUnreachable } from './unreachable.ts';

function isReadOver(end: End): boolean {
  return end.finReceived || end.readShut;
}

/** The result of `connect` on a socket that has tried before. A failure leaves it free to try again. */
function reportConnect(socket: TcpSocket, end: End): number {
  if (end.announced) return -EISCONN;
  if (end.state === 'connecting') return -EALREADY;
  if (end.state === 'open') {
    end.announced = true;
    return 0;
  }
  socket.end = undefined;
  return takeError(socket) || -ECONNABORTED;
}

function disconnect(network: Network, socket: TcpSocket): number {
  if (socket.listener) return shutdown(network, socket, true, true);
  if (socket.end) abort(network, socket.end, 0);
  socket.end = undefined;
  return 0;
}

export const tcp: Protocol<TcpSocket> = {
  identify: ({ family }) => ({ domain: IP_DOMAINS[family], type: SOCK_STREAM, protocol: IPPROTO_TCP }),

  explain({ local, end, listener }) {
    if (!end) return `TCP ${formatEndpoint(local)} (${listener ? 'listening' : 'not connected'})`;
    const { remote, remoteHost, state } = end;
    const peer = remote.address === remoteHost.address ? `${remoteHost.name}:${remote.port}` : formatEndpoint(remote);
    return `TCP ${formatEndpoint(local)} to ${peer}${state === 'open' ? '' : ` (${state})`}`;
  },

  poll({ end, listener, error }) {
    if (listener) return listener.queue.length > 0 ? READABLE : 0;
    if (!end) return WRITABLE | POLLHUP;
    if (end.state === 'connecting') return 0;
    let events = error ? POLLERR : 0;
    if (end.inbox.sizeBytes > 0) events |= READABLE;
    if (end.writeShut || end.window === 'open') events |= WRITABLE;
    if (isReadOver(end)) events |= READABLE | POLLRDHUP | (end.writeShut ? POLLHUP : 0);
    return events;
  },

  bind: (socket, call, name) => bind(call.world.network, socket, decodeEndpoint(name, socket.family)),

  connect(socket, call, name) {
    const { network } = call.world;
    if (name.readUInt16LE(0) === AF_UNSPEC) return disconnect(network, socket);
    if (socket.listener) return -EISCONN;
    if (socket.end) return reportConnect(socket, socket.end);
    const result = connect(network, socket, decodeEndpoint(name, socket.family));
    nameUnreachable(call);
    return result || -EINPROGRESS;
  },

  listen: (socket, call, backlog) => listen(call.world.network, socket, backlog),
  accept: ({ listener }) => (listener ? (accept(listener) ?? -EAGAIN) : -EINVAL),
  shutdown: (socket, call, read, write) => shutdown(call.world.network, socket, read, write),
  localName: ({ local, family }) => encodeEndpoint(local, family),

  peerName({ end, family }, evenIfGone) {
    return end && (evenIfGone || (end.state === 'open' && !isFinished(end)))
      ? encodeEndpoint(end.remote, family)
      : undefined;
  },

  send(socket, call, payload) {
    const { end } = socket;
    if (socket.error || !end || end.writeShut) return takeError(socket) || -EPIPE;
    if (end.state === 'connecting') return -EAGAIN;
    const askedBytes = payload.remaining;
    for (;;) {
      const countBytes = Math.min(payload.remaining, sendRoom(end), LARGEST_SEGMENT_BYTES);
      if (countBytes === 0) break;
      write(call.world.network, end, payload.take(countBytes));
    }
    return askedBytes > 0 && payload.remaining === askedBytes ? -EAGAIN : askedBytes - payload.remaining;
  },

  receive(socket, call, target, flags) {
    const { end } = socket;
    if (!end) return -ENOTCONN;
    if (end.inbox.sizeBytes === 0) {
      // What MSG_WAITALL has gathered comes first, and the error stays for the next call.
      if (end.finReceived || (call.progress > 0 && end.readShut)) return 0;
      return takeError(socket) || (end.readShut ? 0 : -EAGAIN);
    }
    if (flags & MSG_PEEK && flags & MSG_WAITALL && end.inbox.sizeBytes < target.remaining && !isReadOver(end)) {
      return -EAGAIN;
    }
    const countBytes = peekBytes(end.inbox, target.remaining, (bytes) => flags & MSG_TRUNC || target.put(bytes));
    if (!(flags & MSG_PEEK)) consume(call.world.network, end, countBytes);
    return countBytes;
  },

  unreadBytes: ({ end, listener }) => (listener ? -EINVAL : (end?.inbox.sizeBytes ?? 0)),
  unsentBytes: ({ end }) => (end && end.state === 'open' ? queuedBytes(end) : 0),
  close: (socket, { world }, powerCut) => closeTcp(world.network, socket, powerCut),

  // A read that may send a window update has to be seen when it happens.
  peek: ({ end }) =>
    end && end.inbox.sizeBytes > 0 && end.peer?.window !== 'full' && end.peer?.heldBy !== 'peer'
      ? end.inbox.chunks
      : undefined,

  credit({ end, error }) {
    // The last byte of room is kept back, so that posted writes never fill the window.
    const sizeBytes = end && !error ? sendRoom(end) - 1 : 0;
    return end && sizeBytes > 0 ? { sizeBytes, unseenForNs: unseenForNs(end) } : undefined;
  },
};
