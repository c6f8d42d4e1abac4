import { EOPNOTSUPP } from '../../base/errno.ts';
import { remoteOf } from '../../net/ports.ts';
import { MICROSECOND } from '../../timeline/time.ts';
import type { Handlers } from '../call.ts';
import type { Description, Operations } from '../descriptors/description.ts';
import { FIONREAD, O_NONBLOCK } from '../descriptors/flags.ts';
import { TYPE_BITS } from '../files/constants.ts';
import { int32 } from '../integers.ts';
import { forecastDatagrams } from './forecast.ts';
import { interfaceIoctl } from './interfaces.ts';
import { lifecycleCalls } from './lifecycle.ts';
import { messageCalls } from './messages.ts';
import { optionCalls } from './options.ts';
import type { SocketDescription } from './protocol.ts';
import { protocolOf } from './protocols.ts';

const SIOCOUTQ = 0x5411;

const SIOCATMARK = 0x8905;
const SIOCETHTOOL = 0x8946;
const SIOCOUTQNSD = 0x894b;
const SOCKET_IOCTLS = 0x89;

export const socketOperations: Operations<SocketDescription> = {
  mode: TYPE_BITS.socket | 0o777,
  link: ({ id }) => `socket:[${id}]`,
  explain: ({ socket }) => protocolOf(socket).explain(socket),
  poll: ({ socket }) => protocolOf(socket).poll(socket),
  read: ({ socket }, call, target) =>
    target.remaining === 0 ? 0 : protocolOf(socket).receive(socket, call, target, 0),
  write: ({ socket }, call, payload) => protocolOf(socket).send(socket, call, payload),
  close: ({ socket }, kernel, powerCut) => protocolOf(socket).close?.(socket, kernel, powerCut),
  peek: ({ socket }) => protocolOf(socket).peek?.(socket),
  forecast: ({ socket, flags }) =>
    socket.protocol === 'udp' && flags & O_NONBLOCK ? forecastDatagrams(socket) : undefined,
  credit: ({ socket }) => protocolOf(socket).credit?.(socket),

  timeoutNs({ socket: { options } }, direction) {
    const timeoutUs = direction === 'read' ? options.receiveTimeoutUs : options.sendTimeoutUs;
    return timeoutUs === 0 ? undefined : BigInt(timeoutUs) * MICROSECOND;
  },

  ioctl({ socket }, call, request, address) {
    if (request === SIOCETHTOOL) return -EOPNOTSUPP;
    if (request === SIOCATMARK) return (call.store(address, int32(0)), 0);
    if (request !== FIONREAD && request !== SIOCOUTQ && request !== SIOCOUTQNSD) {
      const result = interfaceIoctl(call, socket.host, request, address);
      if (result === undefined && request >> 8 === SOCKET_IOCTLS) {
        call.outside.unsupported(`the socket ioctl 0x${request.toString(16)}`);
      }
      return result;
    }
    const protocol = protocolOf(socket);
    const countBytes = request === FIONREAD ? protocol.unreadBytes(socket) : (protocol.unsentBytes?.(socket) ?? 0);
    if (countBytes < 0) return countBytes;
    call.store(address, int32(countBytes));
    return 0;
  },
};

export const socketCalls: Handlers = { ...lifecycleCalls, ...messageCalls, ...optionCalls };

export function socketOf(description: Description): object | undefined {
  return description.kind === 'socket' ? description.socket : undefined;
}

/** A TCP or UDP socket's local port, and its remote one if it has one. */
export function socketPorts(description: Description): number[] | undefined {
  if (description.kind !== 'socket' || !('local' in description.socket)) return undefined;
  const { socket } = description;
  const remote = remoteOf(socket);
  return remote ? [socket.local.port, remote.port] : [socket.local.port];
}
