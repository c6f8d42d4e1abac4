// NETLINK_ROUTE, as far as programs use it to list interfaces and addresses.
import { EAGAIN, EINVAL, ENOBUFS } from '../../base/errno.ts';
import type { Host } from '../../net/host.ts';
import { createSocketBase, type SocketBase } from '../../net/socket.ts';
import { notify } from '../../timeline/timeline.ts';
import { READABLE, WRITABLE } from '../descriptors/flags.ts';
import { AF_NETLINK, MSG_PEEK } from './constants.ts';
import { putDatagram } from './datagrams.ts';
import { answerRequest, NETLINK_HEADER_BYTES } from './netlink-route.ts';
import type { Protocol } from './protocol.ts';

const NAME_BYTES = 12;
const MOST_QUEUED_REPLIES = 256;

export interface NetlinkSocket extends SocketBase {
  protocol: 'netlink';
  type: number;
  portId: number;
  replies: Uint8Array[];
}

export function createNetlinkSocket(host: Host, type: number): NetlinkSocket {
  return { protocol: 'netlink', ...createSocketBase(host), type, portId: 0, replies: [] };
}

/** Port 0 is the kernel. */
function encodeName(portId: number): Buffer {
  const name = Buffer.alloc(NAME_BYTES);
  name.writeUInt16LE(AF_NETLINK, 0);
  name.writeUInt32LE(portId, 4);
  return name;
}

export const netlink: Protocol<NetlinkSocket> = {
  identify: ({ type }) => ({ domain: AF_NETLINK, type, protocol: 0 }),
  explain: () => 'a netlink socket',
  poll: ({ replies }) => WRITABLE | (replies.length > 0 ? READABLE : 0),

  bind(socket, call, name) {
    if (name.length < NAME_BYTES || name.readUInt16LE(0) !== AF_NETLINK) return -EINVAL;
    socket.portId = name.readUInt32LE(4) || call.process.pid;
    return 0;
  },

  connect: (_socket, _call, name) => (name.readUInt16LE(0) === AF_NETLINK ? 0 : -EINVAL),
  localName: ({ portId }) => encodeName(portId),
  peerName: () => encodeName(0),

  send(socket, call, payload) {
    if (socket.replies.length >= MOST_QUEUED_REPLIES) return -ENOBUFS;
    const request = payload.take(payload.remaining);
    socket.portId ||= call.process.pid;
    if (request.length >= NETLINK_HEADER_BYTES) socket.replies.push(...answerRequest(call, socket, request));
    notify(call.world.timeline, socket.waitable);
    return request.length;
  },

  receive({ replies }, _call, target, flags, receipt) {
    const reply = flags & MSG_PEEK ? replies[0] : replies.shift();
    if (!reply) return -EAGAIN;
    if (receipt) receipt.name = encodeName(0);
    return putDatagram(target, reply, flags, receipt);
  },

  unreadBytes: ({ replies }) => replies[0]?.length ?? 0,
};
