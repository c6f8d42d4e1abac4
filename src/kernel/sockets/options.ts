import { EINVAL, ENOPROTOOPT, EOPNOTSUPP } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { int32 } from '../integers.ts';
import { IPPROTO_IP, IPPROTO_IPV6, IPPROTO_TCP, IPPROTO_UDP, SOL_NETLINK, SOL_SOCKET } from './constants.ts';
import { loadRoom, storeName } from './names.ts';
import type { Option } from './option.ts';
import { OPTIONS } from './option-table.ts';
import type { Socket } from './protocol.ts';
import { socketAt } from './protocols.ts';

const LARGEST_VALUE_BYTES = 512;

function hasLevel(socket: Socket, level: number): boolean {
  if (level === SOL_SOCKET) return true;
  if (socket.protocol === 'unix') fail(EOPNOTSUPP);
  if (socket.protocol === 'netlink') return level === SOL_NETLINK;
  if (level === IPPROTO_IPV6) return socket.family === 6;
  return level === IPPROTO_IP || level === (socket.protocol === 'tcp' ? IPPROTO_TCP : IPPROTO_UDP);
}

function optionAt(call: Call, socket: Socket): Option {
  const level = call.int(1);
  const number = call.int(2);
  if (!hasLevel(socket, level)) fail(ENOPROTOOPT);
  return OPTIONS[level]?.[number] ?? fail(ENOPROTOOPT);
}

export const optionCalls: Handlers = {
  setsockopt(call) {
    const { socket } = socketAt(call);
    if (call.int(4) < 0) return -EINVAL;
    const option = optionAt(call, socket);
    const value = call.load(call.long(3), Math.min(call.int(4), LARGEST_VALUE_BYTES));
    // IPv4's integers may also be given as one byte.
    const widened = call.int(1) === IPPROTO_IP && value.length === 1 ? int32(value[0]!) : value;
    return option.set?.(socket, widened, call) ?? -ENOPROTOOPT;
  },

  getsockopt(call) {
    const { socket } = socketAt(call);
    const roomBytes = loadRoom(call, call.long(4));
    const value = optionAt(call, socket).get?.(socket, call);
    if (!value) return -ENOPROTOOPT;
    storeName(call, value.subarray(0, roomBytes), call.long(3), call.long(4), roomBytes);
    return 0;
  },
};
