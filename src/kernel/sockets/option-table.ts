import { EDOM, EINVAL } from '../../base/errno.ts';
import { DEFAULT_BUFFER_BYTES, takeError } from '../../net/socket.ts';
import { isFinished } from '../../net/tcp/connection.ts';
import { restartKeepAlive } from '../../net/tcp/keep-alive.ts';
import { ETHERNET_SEGMENT_BYTES } from '../../net/tcp/send.ts';
import { resizeWindows } from '../../net/tcp/window.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Call } from '../call.ts';
import { int32, readLong } from '../integers.ts';
import { IPPROTO_IP, IPPROTO_IPV6, IPPROTO_TCP, IPPROTO_UDP, SOL_NETLINK, SOL_SOCKET } from './constants.ts';
import { encodeCredentials } from './control.ts';
import { ipv4MulticastOptions, ipv6MulticastOptions } from './multicast.ts';
import {
  absent,
  anything,
  type Check,
  flag,
  inert,
  modelled,
  type Option,
  readInteger,
  readOnly,
  sized,
  within,
} from './option.ts';
import type { Socket } from './protocol.ts';
import { protocolOf } from './protocols.ts';

const SMALLEST_SEND_BUFFER_BYTES = 4608;
const SMALLEST_RECEIVE_BUFFER_BYTES = 2304;
const TCP_INFO_BYTES = 104;
const TCP_STATES = { established: 1, synSent: 2, finWait2: 5, close: 7, closeWait: 8, listen: 10 };

/** Linux doubles what it is asked for. */
function bufferSize(smallestBytes: number): Check {
  return (value) => Math.max(smallestBytes, 2 * Math.min(value >>> 0, DEFAULT_BUFFER_BYTES));
}

function bufferResized(socket: Socket, { world }: Call): void {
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
  get: (socket) =>
    socket.protocol === 'unix' && socket.peer
      ? encodeCredentials(socket.peer.pid)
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

/** By level, then by number. */
export const OPTIONS: Partial<Record<number, Partial<Record<number, Option>>>> = {
  [SOL_SOCKET]: {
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
    18: readOnly(() => 1), // SO_RCVLOWAT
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
    1: inert('IP_TOS', 0, (value) => value & 0xff),
    2: inert('IP_TTL', 64, within(1, 255, 64)),
    4: { get: () => Buffer.alloc(0) }, // IP_OPTIONS
    10: inert('IP_MTU_DISCOVER', 1, within(0, 5)),
    11: inert('IP_RECVERR', 0, flag),
    24: inert('IP_BIND_ADDRESS_NO_PORT', 0, flag),
    ...ipv4MulticastOptions,
  },
  [IPPROTO_IPV6]: {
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
    13: absent, // TCP_CONGESTION
    18: modelled('userTimeoutMs', within(0, 2 ** 31 - 1)),
    23: inert('TCP_FASTOPEN', 0, anything),
    25: inert('TCP_NOTSENT_LOWAT', 0, anything),
    30: absent, // TCP_FASTOPEN_CONNECT
    31: absent, // TCP_ULP
    36: absent, // TCP_INQ
  },
  [IPPROTO_UDP]: {
    103: absent, // UDP_SEGMENT
    104: absent, // UDP_GRO
  },
  [SOL_NETLINK]: {
    11: absent, // NETLINK_EXT_ACK
    12: absent, // NETLINK_GET_STRICT_CHK
  },
};
