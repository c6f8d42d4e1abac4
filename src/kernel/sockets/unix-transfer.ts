// Sending and receiving on Unix sockets, with the descriptors that messages carry.
import { EAGAIN, ECONNREFUSED, EINVAL, EISCONN, EMSGSIZE, ENOTCONN, EOPNOTSUPP, EPIPE } from '../../base/errno.ts';
import { takeError } from '../../net/socket.ts';
import { consumeMessage, deliver, type Message, roomBytes } from '../../net/unix/messages.ts';
import { checkTarget, type UnixSocket } from '../../net/unix/socket.ts';
import type { Call } from '../call.ts';
import type { Payload, Target } from '../descriptors/buffers.ts';
import type { Description } from '../descriptors/description.ts';
import { release, retain } from '../descriptors/table.ts';
import { lookupSocketPath } from '../files/socket-paths.ts';
import { MSG_PEEK } from './constants.ts';
import { putDatagram } from './datagrams.ts';
import { decodeUnixName, encodeUnixName, isAbstract } from './names.ts';
import type { Envelope, Receipt } from './protocol.ts';

/** Linux refuses a datagram within this much of the send buffer's size. */
const DATAGRAM_HEADROOM_BYTES = 32;

function findReceiver(socket: UnixSocket, call: Call, name: Buffer | undefined): UnixSocket | number {
  if (socket.type === 'stream' && name) return socket.peer ? -EISCONN : -EOPNOTSUPP;
  const receiver = socket.type === 'dgram' && name ? findUnixSocket(socket, call, name) : (socket.peer ?? -ENOTCONN);
  if (typeof receiver === 'number') return receiver;
  const refusal = socket.type === 'dgram' ? checkTarget(socket, receiver) : 0;
  return refusal || (socket.writeShut || receiver.readShut ? -EPIPE : receiver);
}

export function sendUnix(socket: UnixSocket, call: Call, payload: Payload, envelope?: Envelope): number {
  if (call.retried && call.progress === 0 && socket.error) return takeError(socket);
  const receiver = findReceiver(socket, call, envelope?.name);
  if (typeof receiver === 'number') return receiver;
  const stream = socket.type === 'stream';
  if (stream && payload.remaining === 0) return 0;
  if (!stream && payload.remaining > socket.options.sendBufferBytes - DATAGRAM_HEADROOM_BYTES) return -EMSGSIZE;
  const freeBytes = roomBytes(socket, receiver);
  if (freeBytes === 0) {
    receiver.starved.add(socket);
    return -EAGAIN;
  }
  const bytes = payload.take(stream ? Math.min(payload.remaining, freeBytes) : payload.remaining);
  const rights = call.progress === 0 ? envelope?.rights : undefined;
  rights?.forEach(retain);
  deliver(call.world.timeline, socket, receiver, {
    bytes,
    rights,
    senderName: socket.name,
    senderPid: call.process.pid,
  });
  return bytes.length;
}

/** A plain `read` has no receipt, and loses the descriptors. */
function handOver(socket: UnixSocket, call: Call, message: Message, peeking: boolean, receipt?: Receipt): void {
  const rights = message.rights as Description[] | undefined;
  if (peeking) rights?.forEach(retain);
  if (!receipt) return rights?.forEach((description) => release(call, description));
  if (rights) receipt.rights = rights;
  if (message.senderName !== '') receipt.name = encodeUnixName(message.senderName);
  if (socket.options.passCredentials) receipt.senderPid = message.senderPid;
}

export function receiveUnix(socket: UnixSocket, call: Call, target: Target, flags: number, receipt?: Receipt): number {
  const { inbox, type } = socket;
  if (type !== 'dgram' && !socket.peer) return type === 'stream' ? -EINVAL : -ENOTCONN;
  if (inbox.length === 0) return takeError(socket) || (socket.readShut ? 0 : -EAGAIN);
  // As on Linux, a read goes no further than the first message with descriptors, even under MSG_WAITALL.
  if (receipt?.rights) return 0;

  const peeking = (flags & MSG_PEEK) !== 0;
  let countBytes = 0;
  for (let index = 0; index < inbox.length && (target.remaining > 0 || type !== 'stream');) {
    const message = inbox[index]!;
    const last = type !== 'stream' || message.rights !== undefined;
    const partBytes =
      type === 'stream' ? target.put(message.bytes) : putDatagram(target, message.bytes, flags, receipt);
    countBytes += partBytes;
    handOver(socket, call, message, peeking, receipt);
    if (peeking) index++;
    else consumeMessage(call.world.timeline, socket, partBytes);
    if (last) break;
  }
  return countBytes;
}

export function findUnixSocket(socket: UnixSocket, call: Call, encodedName: Buffer): UnixSocket | number {
  const name = decodeUnixName(encodedName);
  if (name === '') return -EINVAL;
  if (isAbstract(name)) return socket.host.abstractNames.get(name) ?? -ECONNREFUSED;
  return lookupSocketPath(call, name) as UnixSocket | number;
}
