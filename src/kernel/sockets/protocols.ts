import { ENOTSOCK } from '../../base/errno.ts';
import type { Call } from '../call.ts';
import { descriptionOfKind } from '../descriptors/table.ts';
import { netlink } from './netlink.ts';
import type { Protocol, Socket, SocketDescription } from './protocol.ts';
import { tcp } from './tcp.ts';
import { udp } from './udp.ts';
import { unix } from './unix.ts';

export function protocolOf(socket: Socket): Protocol<Socket> {
  switch (socket.protocol) {
    case 'tcp':
      return tcp;
    case 'udp':
      return udp;
    case 'unix':
      return unix;
    case 'netlink':
      return netlink;
  }
}

/** The socket that a call's first argument names. */
export function socketAt(call: Call): SocketDescription {
  return descriptionOfKind(call, call.int(0), 'socket', ENOTSOCK);
}
