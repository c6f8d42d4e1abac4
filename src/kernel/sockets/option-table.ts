import { EACCES, EDOM, EINVAL, ENODATA, ENOENT, ENOTCONN, EOPNOTSUPP, EPERM } from '../../base/errno.ts';
import { remoteOf } from '../../net/ports.ts';
import { DEFAULT_BUFFER_BYTES, takeError } from '../../net/socket.ts';
import { isFinished } from '../../net/tcp/connection.ts';
import { restartKeepAlive } from '../../net/tcp/keep-alive.ts';
import { ETHERNET_SEGMENT_BYTES } from '../../net/tcp/send.ts';
import { resizeWindows } from '../../net/tcp/window.ts';
import { notify } from '../../timeline/timeline.ts';
import { type Call, fail } from '../call.ts';
import { int32, readLong } from '../integers.ts';
import { IPPROTO_IP, IPPROTO_IPV6, IPPROTO_TCP, IPPROTO_UDP, SOL_NETLINK, SOL_SOCKET } from './constants.ts';
import { encodeCredentials } from './control.ts';
import { ipv4MulticastOptions, ipv6MulticastOptions } from './multicast.ts';
import {
  absent,
  anything,
  type Check,
  flag,
  forDatagrams,
  inert,
  inertFlag,
  modelled,
  type Option,
  privileged,
  readInteger,
  readOnly,
  refused,
  sized,
  unmodelled,
  within,
} from './option.ts';
import type { Socket } from './protocol.ts';
import { protocolOf } from './protocols.ts';

const SO_RCVBUF = 8;
const SMALLEST_SEND_BUFFER_BYTES = 4608;
const SMALLEST_RECEIVE_BUFFER_BYTES = 2304;
const TCP_INFO_BYTES = 104;
const ETHERNET_MTU_BYTES = 1500;
const TCP_STATES = { established: 1, synSent: 2, finWait2: 5, close: 7, closeWait: 8, listen: 10 };

/** Linux doubles what it is asked for. */
function bufferSize(smallestBytes: number): Check {
  return (value) => Math.max(smallestBytes, 2 * Math.min(value >>> 0, DEFAULT_BUFFER_BYTES));
}

function bufferResized(socket: Socket, call: Call): void {
  const { world } = call;
  if (call.int(2) === SO_RCVBUF) socket.options.receiveBufferIsFixed = 1;
  if (socket.protocol === 'tcp' && socket.end) resizeWindows(world.network, socket.end);
  notify(world.timeline, socket.waitable);
}

function keepAliveChanged(socket: Socket, { world }: Call): void {
  if (socket.protocol === 'tcp' && socket.end) restartKeepAlive(world.network, socket.end);
}

function timeout(field: 'sendTimeoutUs' | 'receiveTimeoutUs'): Option {
  return {
    get({ options }) {
      const value = Buffer.alloc(16);
      value.writeBigInt64LE(BigInt(Math.floor(options[field] / 1e6)), 0);
      value.writeInt32LE(options[field] % 1e6, 8);
      return value;
    },
    set({ options }, value) {
      const seconds = readLong(sized(value, 16), 0);
      const microseconds = readLong(value, 8);
      if (microseconds < 0 || microseconds >= 1e6) return -EDOM;
      options[field] = seconds < 0 ? 1 : Math.min(seconds * 1e6 + microseconds, Number.MAX_SAFE_INTEGER);
      return 0;
    },
  };
}

const linger: Option = {
  get: ({ options }) => Buffer.concat([options.linger, options.lingerSeconds].map(int32)),
  set({ options }, value) {
    options.linger = flag(sized(value, 8).readInt32LE(0));
    options.lingerSeconds = value.readInt32LE(4);
    return 0;
  },
};

const peerCredentials: Option = {
  get: (socket, call) =>
    socket.protocol === 'unix' && socket.peer
      ? encodeCredentials(call, socket.peer.pid)
      : Buffer.concat([0, -1, -1].map(int32)),
};

const v6Only: Option = {
  ...modelled('v6Only', flag),
  set(socket, value) {
    if ('local' in socket && socket.local.port !== 0) return -EINVAL;
    socket.options.v6Only = flag(readInteger(value));
    return 0;
  },
};

function tcpState(socket: Socket): number {
  if (socket.protocol !== 'tcp') return TCP_STATES.close;
  const { end, listener } = socket;
  if (listener) return TCP_STATES.listen;
  if (!end || end.state === 'closed' || isFinished(end)) return TCP_STATES.close;
  if (end.state === 'connecting') return TCP_STATES.synSent;
  if (end.finReceived) return TCP_STATES.closeWait;
  return end.finSent ? TCP_STATES.finWait2 : TCP_STATES.established;
}

const NOTHING = Buffer.alloc(0);

/** Several that are alike, by their numbers. */
function each(option: (name: string) => Option, names: Record<number, string>): Record<number, Option> {
  return Object.fromEntries(Object.entries(names).map(([number, name]) => [number, option(name)]));
}

/** It takes a structure, and cannot be read back. */
const command = (name: string): Option => ({ ...unmodelled(name, NOTHING), get: undefined });

const pathMtu: Option = {
  get: (socket) => ('local' in socket && remoteOf(socket) ? int32(ETHERNET_MTU_BYTES) : fail(ENOTCONN)),
};

const SOURCE_FILTERS = {
  42: 'MCAST_JOIN_GROUP',
  43: 'MCAST_BLOCK_SOURCE',
  44: 'MCAST_UNBLOCK_SOURCE',
  45: 'MCAST_LEAVE_GROUP',
  46: 'MCAST_JOIN_SOURCE_GROUP',
  47: 'MCAST_LEAVE_SOURCE_GROUP',
  48: 'MCAST_MSFILTER',
};

/** All that Linux 6.1 has for an ordinary user, by level and then by number. */
export const OPTIONS: Partial<Record<number, Partial<Record<number, Option>>>> = {
  [SOL_SOCKET]: {
    ...each(inertFlag, {
      11: 'SO_NO_CHECK',
      41: 'SO_WIFI_STATUS',
      43: 'SO_NOFCS',
      44: 'SO_LOCK_FILTER',
      45: 'SO_SELECT_ERR_QUEUE',
    }),
    ...each(forDatagrams, { 40: 'SO_RXQ_OVFL', 75: 'SO_RCVMARK' }),
    ...each(unmodelled, {
      29: 'SO_TIMESTAMP',
      34: 'SO_PASSSEC',
      35: 'SO_TIMESTAMPNS',
      62: 'SO_BINDTOIFINDEX',
      63: 'SO_TIMESTAMP',
      64: 'SO_TIMESTAMPNS',
    }),
    ...each((name) => unmodelled(name, Buffer.alloc(8)), {
      37: 'SO_TIMESTAMPING',
      61: 'SO_TXTIME',
      65: 'SO_TIMESTAMPING',
    }),
    ...each((name) => unmodelled(name, NOTHING), { 25: 'SO_BINDTODEVICE', 26: 'SO_ATTACH_FILTER' }),
    ...each(command, { 50: 'SO_ATTACH_BPF', 51: 'SO_ATTACH_REUSEPORT_CBPF', 52: 'SO_ATTACH_REUSEPORT_EBPF' }),
    1: { ...readOnly(() => 0), set: (_, value) => (readInteger(value) ? -EACCES : 0) }, // SO_DEBUG
    14: inert('SO_BSDCOMPAT', 0, () => 0),
    27: refused(ENOENT), // SO_DETACH_FILTER
    28: { get: (socket) => protocolOf(socket).peerName(socket, true) ?? fail(ENOTCONN) },
    32: refused(EPERM), // SO_SNDBUFFORCE
    33: refused(EPERM), // SO_RCVBUFFORCE
    36: privileged, // SO_MARK
    42: unmodelled('SO_PEEK_OFF', int32(-1)),
    46: inert('SO_BUSY_POLL', 0, anything),
    47: unmodelled('SO_MAX_PACING_RATE', Buffer.alloc(8, 0xff)),
    48: readOnly(() => 64), // SO_BPF_EXTENSIONS
    49: inert('SO_INCOMING_CPU', -1, anything),
    53: { set: () => 0 }, // SO_CNX_ADVICE
    55: { get: () => Buffer.alloc(36) }, // SO_MEMINFO
    56: readOnly(() => 0), // SO_INCOMING_NAPI_ID
    57: absent, // SO_COOKIE
    59: { get: (socket) => (socket.protocol === 'unix' && socket.peer ? NOTHING : fail(ENODATA)) }, // SO_PEERGROUPS
    66: timeout('receiveTimeoutUs'),
    67: timeout('sendTimeoutUs'),
    68: refused(EINVAL), // SO_DETACH_REUSEPORT_BPF
    69: privileged, // SO_PREFER_BUSY_POLL
    70: refused(EPERM), // SO_BUSY_POLL_BUDGET
    71: absent, // SO_NETNS_COOKIE
    72: inert('SO_BUF_LOCK', 0, within(0, 3)),
    73: refused(EOPNOTSUPP, () => int32(0)), // SO_RESERVE_MEM
    74: inert('SO_TXREHASH', 1, within(0, 1, 1)),
    2: modelled('reuseAddress', flag),
    3: readOnly((socket) => protocolOf(socket).identify(socket).type),
    4: readOnly((socket) => -takeError(socket)),
    5: inert('SO_DONTROUTE', 0, flag),
    6: modelled('broadcast', flag),
    7: modelled('sendBufferBytes', bufferSize(SMALLEST_SEND_BUFFER_BYTES), bufferResized),
    8: modelled('receiveBufferBytes', bufferSize(SMALLEST_RECEIVE_BUFFER_BYTES), bufferResized),
    9: modelled('keepAlive', flag, keepAliveChanged),
    10: inert('SO_OOBINLINE', 0, flag),
    12: inert('SO_PRIORITY', 0, anything),
    13: linger,
    15: modelled('reusePort', flag),
    16: modelled('passCredentials', flag),
    17: peerCredentials,
    18: unmodelled('SO_RCVLOWAT', int32(1)),
    19: readOnly(() => 1), // SO_SNDLOWAT
    20: timeout('receiveTimeoutUs'),
    21: timeout('sendTimeoutUs'),
    30: readOnly((socket) => Number('listener' in socket && socket.listener !== undefined)), // SO_ACCEPTCONN
    31: absent, // SO_PEERSEC
    38: readOnly((socket) => protocolOf(socket).identify(socket).protocol),
    39: readOnly((socket) => protocolOf(socket).identify(socket).domain),
    60: absent, // SO_ZEROCOPY
  },
  [IPPROTO_IP]: {
    ...each(forDatagrams, {
      6: 'IP_RECVOPTS',
      7: 'IP_RETOPTS',
      8: 'IP_PKTINFO',
      12: 'IP_RECVTTL',
      13: 'IP_RECVTOS',
      18: 'IP_PASSSEC',
      20: 'IP_RECVORIGDSTADDR',
      23: 'IP_CHECKSUM',
      25: 'IP_RECVFRAGSIZE',
    }),
    ...each(command, {
      ...SOURCE_FILTERS,
      37: 'IP_UNBLOCK_SOURCE',
      38: 'IP_BLOCK_SOURCE',
      39: 'IP_ADD_SOURCE_MEMBERSHIP',
      40: 'IP_DROP_SOURCE_MEMBERSHIP',
      41: 'IP_MSFILTER',
    }),
    3: readOnly(() => 0), // IP_HDRINCL
    5: refused(EINVAL, () => int32(0)), // IP_ROUTER_ALERT
    14: pathMtu,
    15: modelled('freeBind', flag),
    16: refused(EPERM), // IP_IPSEC_POLICY
    17: refused(EPERM), // IP_XFRM_POLICY
    19: privileged, // IP_TRANSPARENT
    21: inert('IP_MINTTL', 0, within(0, 255)),
    22: readOnly(() => 0), // IP_NODEFRAG
    26: inert('IP_RECVERR_RFC4884', 0, within(0, 1)),
    49: unmodelled('IP_MULTICAST_ALL', int32(1)),
    50: unmodelled('IP_UNICAST_IF'),
    1: inert('IP_TOS', 0, (value) => value & 0xff),
    2: inert('IP_TTL', 64, within(1, 255, 64)),
    4: unmodelled('IP_OPTIONS', NOTHING),
    10: inert('IP_MTU_DISCOVER', 1, within(0, 5)),
    11: inert('IP_RECVERR', 0, flag),
    24: inert('IP_BIND_ADDRESS_NO_PORT', 0, flag),
    ...ipv4MulticastOptions,
  },
  [IPPROTO_IPV6]: {
    ...each(forDatagrams, {
      2: 'IPV6_2292PKTINFO',
      3: 'IPV6_2292HOPOPTS',
      4: 'IPV6_2292DSTOPTS',
      5: 'IPV6_2292RTHDR',
      8: 'IPV6_2292HOPLIMIT',
      11: 'IPV6_FLOWINFO',
      49: 'IPV6_RECVPKTINFO',
      51: 'IPV6_RECVHOPLIMIT',
      53: 'IPV6_RECVHOPOPTS',
      56: 'IPV6_RECVRTHDR',
      58: 'IPV6_RECVDSTOPTS',
      66: 'IPV6_RECVTCLASS',
      74: 'IPV6_RECVORIGDSTADDR',
      77: 'IPV6_RECVFRAGSIZE',
    }),
    ...each(inertFlag, {
      30: 'IPV6_ROUTER_ALERT_ISOLATE',
      33: 'IPV6_FLOWINFO_SEND',
      60: 'IPV6_RECVPATHMTU',
      62: 'IPV6_DONTFRAG',
    }),
    ...each(command, {
      ...SOURCE_FILTERS,
      1: 'IPV6_ADDRFORM',
      6: 'IPV6_2292PKTOPTIONS',
      27: 'IPV6_JOIN_ANYCAST',
      28: 'IPV6_LEAVE_ANYCAST',
      32: 'IPV6_FLOWLABEL_MGR',
      50: 'IPV6_PKTINFO',
    }),
    ...each(() => refused(EPERM, () => NOTHING), {
      54: 'IPV6_HOPOPTS',
      55: 'IPV6_RTHDRDSTOPTS',
      57: 'IPV6_RTHDR',
      59: 'IPV6_DSTOPTS',
    }),
    22: readOnly(() => 0), // IPV6_ROUTER_ALERT
    24: pathMtu,
    29: unmodelled('IPV6_MULTICAST_ALL', int32(1)),
    31: inert('IPV6_RECVERR_RFC4884', 0, within(0, 1)),
    34: refused(EPERM), // IPV6_IPSEC_POLICY
    35: refused(EPERM), // IPV6_XFRM_POLICY
    70: inertFlag('IPV6_AUTOFLOWLABEL', 1),
    72: inert('IPV6_ADDR_PREFERENCES', 0x500, anything),
    73: inert('IPV6_MINHOPCOUNT', 0, within(0, 255)),
    75: privileged, // IPV6_TRANSPARENT
    76: unmodelled('IPV6_UNICAST_IF'),
    78: modelled('freeBind', flag),
    16: inert('IPV6_UNICAST_HOPS', 64, within(0, 255, 64)),
    23: inert('IPV6_MTU_DISCOVER', 1, within(0, 5)),
    25: inert('IPV6_RECVERR', 0, flag),
    26: v6Only,
    67: inert('IPV6_TCLASS', 0, within(0, 255, 0)),
    ...ipv6MulticastOptions,
  },
  [IPPROTO_TCP]: {
    1: inert('TCP_NODELAY', 0, flag),
    2: inert('TCP_MAXSEG', ETHERNET_SEGMENT_BYTES, within(0, 32_767)),
    3: inert('TCP_CORK', 0, flag),
    4: modelled('keepIdleSeconds', within(1, 32_767), keepAliveChanged),
    5: modelled('keepIntervalSeconds', within(1, 32_767)),
    6: modelled('keepProbes', within(1, 127)),
    7: modelled('synRetries', within(1, 127)),
    8: inert('TCP_LINGER2', 60, anything),
    9: inert('TCP_DEFER_ACCEPT', 0, anything),
    11: { get: (socket) => Buffer.alloc(TCP_INFO_BYTES).fill(tcpState(socket), 0, 1) },
    12: inert('TCP_QUICKACK', 1, flag),
    10: unmodelled('TCP_WINDOW_CLAMP'),
    13: {
      get: () => Buffer.from('cubic'.padEnd(16, '\0')),
      set: (_, name) => (/^(cubic|reno)\b/.test(name.toString()) ? 0 : -ENOENT),
    }, // TCP_CONGESTION
    ...each(command, { 14: 'TCP_MD5SIG', 32: 'TCP_MD5SIG_EXT', 33: 'TCP_FASTOPEN_KEY' }),
    16: unmodelled('TCP_THIN_LINEAR_TIMEOUTS'),
    17: inert('TCP_THIN_DUPACK', 0, () => 0),
    19: privileged, // TCP_REPAIR
    26: { get: () => NOTHING }, // TCP_CC_INFO
    27: inert('TCP_SAVE_SYN', 0, within(0, 2)),
    28: { get: () => NOTHING }, // TCP_SAVED_SYN
    34: inert('TCP_FASTOPEN_NO_COOKIE', 0, within(0, 1)),
    37: unmodelled('TCP_TX_DELAY'),
    18: modelled('userTimeoutMs', within(0, 2 ** 31 - 1)),
    23: inert('TCP_FASTOPEN', 0, anything),
    25: inert('TCP_NOTSENT_LOWAT', 0, anything),
    30: absent, // TCP_FASTOPEN_CONNECT
    31: absent, // TCP_ULP
    36: absent, // TCP_INQ
  },
  [IPPROTO_UDP]: {
    ...each(unmodelled, { 1: 'UDP_CORK', 100: 'UDP_ENCAP' }),
    ...each(inertFlag, { 101: 'UDP_NO_CHECK6_TX', 102: 'UDP_NO_CHECK6_RX' }),
    103: absent, // UDP_SEGMENT
    104: absent, // UDP_GRO
  },
  [SOL_NETLINK]: {
    // Interfaces never change, so a member of a group hears nothing.
    ...each(inertFlag, {
      1: 'NETLINK_ADD_MEMBERSHIP',
      2: 'NETLINK_DROP_MEMBERSHIP',
      4: 'NETLINK_BROADCAST_ERROR',
      5: 'NETLINK_NO_ENOBUFS',
      10: 'NETLINK_CAP_ACK',
    }),
    3: unmodelled('NETLINK_PKTINFO'),
    11: absent, // NETLINK_EXT_ACK
    12: absent, // NETLINK_GET_STRICT_CHK
  },
};
