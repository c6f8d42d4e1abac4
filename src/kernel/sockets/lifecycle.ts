// The calls that make, name, connect and shut sockets.
import {
  EAFNOSUPPORT,
  EAGAIN,
  EALREADY,
  EINPROGRESS,
  EINVAL,
  ENOTCONN,
  EOPNOTSUPP,
  EPERM,
  EPROTONOSUPPORT,
  ESOCKTNOSUPPORT,
} from '../../base/errno.ts';
import type { IpFamily } from '../../net/address.ts';
import type { Host } from '../../net/host.ts';
import { createTcpSocket } from '../../net/tcp/connection.ts';
import { createUdpSocket } from '../../net/udp.ts';
import { createUnixSocket, pair, type UnixType } from '../../net/unix/socket.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { describeBase } from '../descriptors/description.ts';
import { O_CLOEXEC, O_NONBLOCK, O_RDWR } from '../descriptors/flags.ts';
import { install, lowestFreeFd, requireTwoFreeFds } from '../descriptors/table.ts';
import { waitOn } from '../descriptors/transfer.ts';
import { int32 } from '../integers.ts';
import {
  AF_INET,
  AF_INET6,
  AF_NETLINK,
  AF_UNIX,
  IPPROTO_TCP,
  IPPROTO_UDP,
  SOCK_DGRAM,
  SOCK_RAW,
  SOCK_SEQPACKET,
  SOCK_STREAM,
} from './constants.ts';
import { loadName, loadRoom, storeName } from './names.ts';
import { createNetlinkSocket } from './netlink.ts';
import type { Socket } from './protocol.ts';
import { protocolOf, socketAt } from './protocols.ts';

const TYPE_MASK = 0xf;
const AF_PACKET = 17;
const NETLINK_ROUTE = 0;
const SHUT_RD = 0;
const SHUT_WR = 1;
const SHUT_RDWR = 2;
const UNIX_TYPES: Partial<Record<number, UnixType>> = {
  [SOCK_STREAM]: 'stream',
  [SOCK_DGRAM]: 'dgram',
  [SOCK_RAW]: 'dgram',
  [SOCK_SEQPACKET]: 'seqpacket',
};

function checkFlags(flags: number): number {
  return flags & ~(O_NONBLOCK | O_CLOEXEC) ? fail(EINVAL) : flags;
}

function createIpSocket(host: Host, family: IpFamily, type: number, protocol: number): Socket {
  if (type === SOCK_RAW) fail(EPERM);
  if (type !== SOCK_STREAM && type !== SOCK_DGRAM) fail(ESOCKTNOSUPPORT);
  if (protocol !== 0 && protocol !== (type === SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP)) fail(EPROTONOSUPPORT);
  return type === SOCK_STREAM ? createTcpSocket(host, family) : createUdpSocket(host, family);
}

/** From the arguments that `socket` and `socketpair` share. */
function createSocket(call: Call): Socket {
  const domain = call.int(0);
  const type = call.int(1) & TYPE_MASK;
  const protocol = call.int(2);
  const host = call.world.network.hosts[call.process.node.index]!;
  switch (domain) {
    case AF_INET:
    case AF_INET6:
      return createIpSocket(host, domain === AF_INET ? 4 : 6, type, protocol);
    case AF_UNIX:
      if (protocol !== 0 && protocol !== AF_UNIX) fail(EPROTONOSUPPORT);
      return createUnixSocket(host, UNIX_TYPES[type] ?? fail(ESOCKTNOSUPPORT), call.process.pid);
    case AF_NETLINK:
      if (type !== SOCK_RAW && type !== SOCK_DGRAM) fail(ESOCKTNOSUPPORT);
      return protocol === NETLINK_ROUTE ? createNetlinkSocket(host, type) : fail(EPROTONOSUPPORT);
    default:
      return fail(domain === AF_PACKET ? EPERM : EAFNOSUPPORT);
  }
}

function installSocket(call: Call, socket: Socket, flags: number): number {
  const base = describeBase(call.world, O_RDWR | (flags & O_NONBLOCK), socket.waitable);
  return install(call.process, { ...base, kind: 'socket', socket }, (flags & O_CLOEXEC) !== 0);
}

function accept(call: Call, flags: number): number {
  const description = socketAt(call);
  const { socket } = description;
  const roomBytes = call.long(1) === 0 ? undefined : loadRoom(call, call.long(2));
  lowestFreeFd(call.process);
  const accepted = protocolOf(socket).accept?.(socket, call) ?? -EOPNOTSUPP;
  if (typeof accepted === 'number') return accepted === -EAGAIN ? waitOn(call, description, 'read') : accepted;
  if (roomBytes !== undefined) {
    storeName(call, protocolOf(accepted).peerName(accepted, true)!, call.long(1), call.long(2), roomBytes);
  }
  return installSocket(call, accepted, flags);
}

function reportName(call: Call, name: Uint8Array | undefined): number {
  if (!name) return -ENOTCONN;
  storeName(call, name, call.long(1), call.long(2), loadRoom(call, call.long(2)));
  return 0;
}

export const lifecycleCalls: Handlers = {
  socket(call) {
    const flags = checkFlags(call.int(1) & ~TYPE_MASK);
    return installSocket(call, createSocket(call), flags);
  },

  socketpair(call) {
    const flags = checkFlags(call.int(1) & ~TYPE_MASK);
    const a = createSocket(call);
    const b = createSocket(call);
    if (a.protocol !== 'unix' || b.protocol !== 'unix') return -EOPNOTSUPP;
    requireTwoFreeFds(call.process);
    pair(a, b);
    call.store(call.long(3), Buffer.concat([a, b].map((socket) => int32(installSocket(call, socket, flags)))));
    return 0;
  },

  bind(call) {
    const { socket } = socketAt(call);
    return protocolOf(socket).bind(socket, call, loadName(call, call.long(1), call.int(2)));
  },

  listen(call) {
    const { socket } = socketAt(call);
    return protocolOf(socket).listen?.(socket, call, call.int(1)) ?? -EOPNOTSUPP;
  },

  connect(call) {
    const description = socketAt(call);
    const { socket } = description;
    const result = protocolOf(socket).connect(socket, call, loadName(call, call.long(1), call.int(2)));
    if (result !== -EINPROGRESS && result !== -EALREADY && result !== -EAGAIN) return result;
    const waited = waitOn(call, description, 'write');
    if (waited !== -EAGAIN) return waited;
    return result === -EALREADY && call.retried ? -EINPROGRESS : result;
  },

  accept: (call) => accept(call, 0),
  accept4: (call) => accept(call, checkFlags(call.int(3))),

  shutdown(call) {
    const { socket } = socketAt(call);
    const how = call.int(1);
    if (how < SHUT_RD || how > SHUT_RDWR) return -EINVAL;
    return protocolOf(socket).shutdown?.(socket, call, how !== SHUT_WR, how !== SHUT_RD) ?? -EOPNOTSUPP;
  },

  getsockname(call) {
    const { socket } = socketAt(call);
    return reportName(call, protocolOf(socket).localName(socket));
  },

  getpeername(call) {
    const { socket } = socketAt(call);
    return reportName(call, protocolOf(socket).peerName(socket));
  },
};
