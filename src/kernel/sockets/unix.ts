import { EADDRINUSE, EAGAIN, EINVAL, EOPNOTSUPP } from '../../base/errno.ts';
import { isWritable, roomBytes } from '../../net/unix/messages.ts';
import {
  acceptUnix,
  closeUnix,
  connectUnix,
  listenUnix,
  shutdownUnix,
  type UnixSocket,
} from '../../net/unix/socket.ts';
import type { Description } from '../descriptors/description.ts';
import { POLLERR, POLLHUP, POLLRDHUP, READABLE, WRITABLE } from '../descriptors/flags.ts';
import { release } from '../descriptors/table.ts';
import { bindSocketPath } from '../files/socket-paths.ts';
import { AF_UNIX, AF_UNSPEC, SOCK_DGRAM, SOCK_SEQPACKET, SOCK_STREAM } from './constants.ts';
import { decodeUnixName, encodeUnixName, isAbstract } from './names.ts';
import type { Protocol } from './protocol.ts';
import { findUnixSocket, receiveUnix, sendUnix } from './unix-transfer.ts';

const TYPE_NUMBERS = { stream: SOCK_STREAM, dgram: SOCK_DGRAM, seqpacket: SOCK_SEQPACKET };

/** Binding to no name picks an abstract one of five hexadecimal digits. */
function freeAbstractName({ host }: UnixSocket): string {
  for (let number = 0; ; number++) {
    const name = `\0${number.toString(16).padStart(5, '0')}`;
    if (!host.abstractNames.has(name)) return name;
  }
}

export const unix: Protocol<UnixSocket> = {
  identify: ({ type }) => ({ domain: AF_UNIX, type: TYPE_NUMBERS[type], protocol: 0 }),

  explain({ name, peer, listener }) {
    const shown = (name || peer?.name)?.replace('\0', '@').replaceAll('\0', '');
    return `Unix socket ${shown || 'pair'}${listener ? ' (listening)' : ''}`;
  },

  poll(socket) {
    const { listener, peer, readShut, writeShut } = socket;
    let events = socket.error ? POLLERR : 0;
    if (readShut) events |= READABLE | POLLRDHUP | (writeShut ? POLLHUP : 0);
    if (listener) return events | (listener.queue.length > 0 ? READABLE : 0);
    if (socket.inbox.length > 0) events |= READABLE;
    if (!peer) return events | WRITABLE | (socket.type === 'dgram' ? 0 : POLLHUP);
    if (isWritable(socket, peer)) return events | WRITABLE;
    // Other senders may have filled a datagram socket's inbox.
    peer.starved.add(socket);
    return events;
  },

  bind(socket, call, encodedName) {
    const name = decodeUnixName(encodedName) || freeAbstractName(socket);
    if (socket.name !== '') return -EINVAL;
    if (isAbstract(name)) {
      if (socket.host.abstractNames.has(name)) return -EADDRINUSE;
      socket.host.abstractNames.set(name, socket);
    } else {
      const result = bindSocketPath(call, name, socket);
      if (result < 0) return result;
    }
    socket.name = name;
    return 0;
  },

  connect(socket, call, name) {
    if (socket.type === 'dgram' && name.readUInt16LE(0) === AF_UNSPEC) {
      socket.peer = undefined;
      return 0;
    }
    const target = findUnixSocket(socket, call, name);
    if (typeof target === 'number') return target;
    socket.pid = call.process.pid;
    return connectUnix(call.world.timeline, socket, target);
  },

  listen(socket, call, backlog) {
    if (socket.type === 'dgram') return -EOPNOTSUPP;
    socket.pid = call.process.pid;
    return listenUnix(socket, backlog);
  },

  accept(socket, call) {
    if (socket.type === 'dgram') return -EOPNOTSUPP;
    return acceptUnix(call.world.timeline, socket) ?? (socket.listener && !socket.readShut ? -EAGAIN : -EINVAL);
  },

  shutdown(socket, call, read, write) {
    shutdownUnix(call.world.timeline, socket, read, write);
    return 0;
  },

  localName: ({ name }) => encodeUnixName(name),
  peerName: ({ peer }) => peer && encodeUnixName(peer.name),
  send: sendUnix,
  receive: receiveUnix,

  unreadBytes({ listener, type, inbox }) {
    if (listener) return -EINVAL;
    return (type === 'dgram' ? inbox.slice(0, 1) : inbox).reduce((sum, { bytes }) => sum + bytes.length, 0);
  },

  unsentBytes: ({ peer }) => peer?.chargedBytes ?? 0,

  close(socket, kernel, powerCut) {
    for (const { rights = [] } of closeUnix(kernel.world.timeline, socket)) {
      for (const description of rights) release(kernel, description as Description, powerCut);
    }
  },

  peek({ type, inbox, starved }) {
    // A read that wakes a writer or drops descriptors has to be seen when it happens.
    if (type !== 'stream' || inbox.length === 0 || starved.size > 0) return undefined;
    return inbox.some(({ rights }) => rights) ? undefined : inbox.map(({ bytes }) => bytes);
  },

  credit(socket) {
    const { type, peer, writeShut } = socket;
    const sizeBytes = type === 'stream' && peer && !writeShut ? roomBytes(socket, peer) : 0;
    return sizeBytes > 0 ? { sizeBytes, unseenForNs: 0n } : undefined;
  },
};
