import { EAGAIN, ENOTCONN } from '../../base/errno.ts';
import { type Endpoint, formatEndpoint } from '../../net/address.ts';
import { bind } from '../../net/ports.ts';
import { takeError } from '../../net/socket.ts';
import {
  closeUdp,
  connectUdp,
  disconnectUdp,
  dropFirstDatagram,
  prepareSend,
  sendDatagram,
  type UdpSocket,
} from '../../net/udp.ts';
import { notify } from '../../timeline/timeline.ts';
import { POLLERR, POLLHUP, POLLRDHUP, READABLE, WRITABLE } from '../descriptors/flags.ts';
import { noteWrite } from '../scheduling/hints.ts';
import { AF_INET, AF_UNSPEC, IP_DOMAINS, IPPROTO_UDP, MSG_PEEK, SOCK_DGRAM } from './constants.ts';
import { putDatagram } from './datagrams.ts';
import { noteReached } from './forecast.ts';
import { decodeEndpoint, encodeEndpoint } from './names.ts';
import type { Protocol } from './protocol.ts';
import { nameUnreachable } from './unreachable.ts';

/** An IPv6 socket also takes IPv4 names, which `getaddrinfo` relies on. */
function decodeDestination(socket: UdpSocket, name: Buffer): Endpoint {
  return decodeEndpoint(name, name.readUInt16LE(0) === AF_INET ? 4 : socket.family);
}

export const udp: Protocol<UdpSocket> = {
  identify: ({ family }) => ({ domain: IP_DOMAINS[family], type: SOCK_DGRAM, protocol: IPPROTO_UDP }),
  explain: ({ local, remote }) => `UDP ${formatEndpoint(local)}${remote ? ` to ${formatEndpoint(remote)}` : ''}`,

  poll({ queue, error, readShut, writeShut }) {
    const shut = readShut ? READABLE | POLLRDHUP | (writeShut ? POLLHUP : 0) : 0;
    return WRITABLE | (queue.length > 0 ? READABLE : 0) | (error ? POLLERR : 0) | shut;
  },

  bind: (socket, call, name) => bind(call.world.network, socket, decodeEndpoint(name, socket.family)),

  connect(socket, call, name) {
    if (name.readUInt16LE(0) === AF_UNSPEC) {
      disconnectUdp(socket);
      return 0;
    }
    const result = connectUdp(call.world.network, socket, decodeDestination(socket, name));
    nameUnreachable(call);
    return result;
  },

  shutdown(socket, call, read, write) {
    socket.readShut ||= read;
    socket.writeShut ||= write;
    notify(call.world.timeline, socket.waitable);
    return socket.remote ? 0 : -ENOTCONN;
  },

  localName: ({ local, family }) => encodeEndpoint(local, family),
  peerName: ({ remote, family }) => remote && encodeEndpoint(remote, family),

  send(socket, call, payload, envelope) {
    const { network } = call.world;
    const sizeBytes = payload.remaining;
    const fanout = prepareSend(network, socket, sizeBytes, envelope?.name && decodeDestination(socket, envelope.name));
    nameUnreachable(call);
    if (typeof fanout === 'number') return fanout;
    sendDatagram(network, socket, fanout, payload.take(sizeBytes));
    if (envelope?.name) noteReached(network, socket, envelope.name, fanout);
    noteWrite(call.thread.space, call.int(0));
    return sizeBytes;
  },

  receive(socket, call, target, flags, receipt) {
    // The name server has had a look-up only by now.
    nameUnreachable(call);
    const datagram = socket.queue[0];
    if (socket.error || !datagram) return takeError(socket) || (socket.readShut ? 0 : -EAGAIN);
    if (!(flags & MSG_PEEK)) dropFirstDatagram(socket);
    if (receipt) receipt.name = encodeEndpoint(datagram.source, socket.family);
    return putDatagram(target, datagram.bytes, flags, receipt);
  },

  unreadBytes: ({ queue }) => queue[0]?.bytes.length ?? 0,
  close: closeUdp,
};
