// The send and receive calls.
import { NO_BYTES } from '../../base/bytes.ts';
import { EAGAIN, EINVAL, EOPNOTSUPP } from '../../base/errno.ts';
import type { Call, Handlers } from '../call.ts';
import { bufferArgument, loadSpans, type Span } from '../descriptors/buffers.ts';
import { O_NONBLOCK } from '../descriptors/flags.ts';
import { readInto, waitOn, writeFrom } from '../descriptors/transfer.ts';
import { int32, readLong } from '../integers.ts';
import {
  MSG_CMSG_CLOEXEC,
  MSG_CTRUNC,
  MSG_DONTWAIT,
  MSG_ERRQUEUE,
  MSG_NOSIGNAL,
  MSG_OOB,
  MSG_PEEK,
  MSG_TRUNC,
  MSG_WAITALL,
  MSG_WAITFORONE,
} from './constants.ts';
import { loadRights, storeControl } from './control.ts';
import { loadName, loadRoom, storeName } from './names.ts';
import type { Envelope, Receipt, Socket, SocketDescription } from './protocol.ts';
import { protocolOf, socketAt } from './protocols.ts';

// In `struct msghdr`.
const NAME_LENGTH_AT = 8;
const CONTROL_LENGTH_AT = 40;
const HEADER_BYTES = 56;
/** `struct mmsghdr`. */
const BATCH_ENTRY_BYTES = 64;
const LARGEST_BATCH = 1024;
const NO_CONTROL: Span = { address: 0, length: 0 };

function isStream(socket: Socket): boolean {
  return socket.protocol === 'tcp' || (socket.protocol === 'unix' && socket.type === 'stream');
}

function send(call: Call, description: SocketDescription, spans: Span[], flags: number, envelope: Envelope): number {
  const { socket } = description;
  if (flags & MSG_OOB) {
    if (isStream(socket)) call.outside.unsupported('urgent data (MSG_OOB)');
    return -EOPNOTSUPP;
  }
  return writeFrom(call, description, spans, (payload) => protocolOf(socket).send(socket, call, payload, envelope), {
    dontWait: (flags & MSG_DONTWAIT) !== 0,
    noSignal: (flags & MSG_NOSIGNAL) !== 0 || !isStream(socket),
  });
}

function receive(call: Call, description: SocketDescription, spans: Span[], flags: number, receipt: Receipt): number {
  const { socket } = description;
  if (flags & MSG_OOB) return -EINVAL;
  if (flags & MSG_ERRQUEUE) return -EAGAIN;
  const dontWait = (flags & MSG_DONTWAIT) !== 0 || (description.flags & O_NONBLOCK) !== 0;
  const effective = dontWait ? flags & ~MSG_WAITALL : flags;
  const waitAll = isStream(socket) && (effective & (MSG_WAITALL | MSG_PEEK | MSG_TRUNC)) === MSG_WAITALL;
  const protocol = protocolOf(socket);
  return readInto(call, description, spans, (target) => protocol.receive(socket, call, target, effective, receipt), {
    dontWait,
    waitAll,
  });
}

export function loadHeader(call: Call, address: number): { name: Span; control: Span; spans: Span[] } {
  const header = call.load(address, HEADER_BYTES);
  const name = { address: readLong(header, 0), length: header.readInt32LE(NAME_LENGTH_AT) };
  const control = { address: readLong(header, 32), length: readLong(header, CONTROL_LENGTH_AT) };
  return { name, control, spans: loadSpans(call, readLong(header, 16), readLong(header, 24)) };
}

function loadDestination(call: Call, address: number, lengthBytes: number): Buffer | undefined {
  return address === 0 || lengthBytes === 0 ? undefined : loadName(call, address, lengthBytes);
}

function sendMessage(call: Call, description: SocketDescription, address: number, flags: number): number {
  const { name, control, spans } = loadHeader(call, address);
  const envelope = { name: loadDestination(call, name.address, name.length), rights: loadRights(call, control) };
  return send(call, description, spans, flags, envelope);
}

function receiveMessage(call: Call, description: SocketDescription, address: number, flags: number): number {
  const { name, control, spans } = loadHeader(call, address);
  const receipt: Receipt = {};
  const result = receive(call, description, spans, flags, receipt);
  if (result < 0) return result;
  if (name.address !== 0) {
    storeName(call, receipt.name ?? NO_BYTES, name.address, address + NAME_LENGTH_AT, name.length);
  }
  const stored = storeControl(call, receipt, control, (flags & MSG_CMSG_CLOEXEC) !== 0);
  const tail = call.reserve(address + CONTROL_LENGTH_AT, 12);
  tail.writeUInt32LE(stored.sizeBytes, 0);
  tail.writeInt32LE(
    (receipt.truncated ? MSG_TRUNC : 0) | (stored.truncated ? MSG_CTRUNC : 0) | (flags & MSG_CMSG_CLOEXEC),
    8,
  );
  return result;
}

/** `sendmmsg` and `recvmmsg`. Between attempts, `call.progress` counts the messages that are done. */
function transferBatch(call: Call, direction: 'read' | 'write'): number {
  const description = socketAt(call);
  const count = Math.min(call.int(2) >>> 0, LARGEST_BATCH);
  const flags = call.int(3);
  const transfer = direction === 'read' ? receiveMessage : sendMessage;
  for (let done = call.progress; done < count; done++) {
    const address = call.long(1) + done * BATCH_ENTRY_BYTES;
    call.progress = 0;
    const result = transfer(call, description, address, flags | MSG_DONTWAIT);
    if (result === -EAGAIN) {
      call.progress = done;
      const enough = done > 0 && (flags & MSG_WAITFORONE) !== 0;
      return waitOn(call, description, direction, enough || (flags & MSG_DONTWAIT) !== 0);
    }
    if (result < 0) return done || result;
    call.store(address + HEADER_BYTES, int32(result));
    // After a short write, the next message would land in the middle of this one.
    if (direction === 'write' && result < totalBytes(loadHeader(call, address).spans)) return done + 1;
  }
  return count;
}

function totalBytes(spans: Span[]): number {
  return spans.reduce((sum, { length }) => sum + length, 0);
}

export const messageCalls: Handlers = {
  sendto(call) {
    const description = socketAt(call);
    const name = loadDestination(call, call.long(4), call.int(5));
    return send(call, description, bufferArgument(call), call.int(3), { name });
  },

  recvfrom(call) {
    const description = socketAt(call);
    const roomBytes = call.long(4) === 0 ? undefined : loadRoom(call, call.long(5));
    const receipt: Receipt = {};
    const result = receive(call, description, bufferArgument(call), call.int(3), receipt);
    if (result < 0) return result;
    if (roomBytes !== undefined) storeName(call, receipt.name ?? NO_BYTES, call.long(4), call.long(5), roomBytes);
    if (receipt.rights) storeControl(call, receipt, NO_CONTROL, false);
    return result;
  },

  sendmsg: (call) => sendMessage(call, socketAt(call), call.long(1), call.int(2)),
  recvmsg: (call) => receiveMessage(call, socketAt(call), call.long(1), call.int(2)),
  sendmmsg: (call) => transferBatch(call, 'write'),
  recvmmsg: (call) => transferBatch(call, 'read'),
};
