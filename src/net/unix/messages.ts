// What Unix sockets send each other. A stream keeps its writes apart too, since descriptors are tied to one.
import { notify, type Timeline } from '../../timeline/timeline.ts';
import { DATAGRAM_OVERHEAD_BYTES } from '../socket.ts';
import { type UnixSocket, wakeStarved } from './socket.ts';

export interface Message {
  bytes: Uint8Array;
  senderName: string;
  senderPid: number;
  /** Open files that travel with its first byte. What they are, only the kernel knows. */
  rights: object[] | undefined;
}

function overheadBytes(socket: UnixSocket): number {
  return socket.type === 'stream' ? 0 : DATAGRAM_OVERHEAD_BYTES;
}

export function roomBytes(sender: UnixSocket, receiver: UnixSocket): number {
  return Math.max(0, sender.options.sendBufferBytes - receiver.chargedBytes);
}

/** As on Linux, `poll` reports room only while three quarters of the buffer are free. */
export function isWritable(sender: UnixSocket, receiver: UnixSocket): boolean {
  return 4 * receiver.chargedBytes <= sender.options.sendBufferBytes;
}

export function deliver(timeline: Timeline, sender: UnixSocket, receiver: UnixSocket, message: Message): void {
  receiver.inbox.push(message);
  receiver.chargedBytes += message.bytes.length + overheadBytes(receiver);
  if (!isWritable(sender, receiver)) receiver.starved.add(sender);
  notify(timeline, receiver.waitable);
}

/** Takes bytes from the first message. Only a stream keeps the rest of it. */
export function consumeMessage(timeline: Timeline, socket: UnixSocket, countBytes: number): void {
  const message = socket.inbox[0]!;
  if (socket.type === 'stream' && countBytes < message.bytes.length) {
    message.bytes = message.bytes.subarray(countBytes);
    message.rights = undefined;
    socket.chargedBytes -= countBytes;
  } else {
    socket.inbox.shift();
    socket.chargedBytes -= message.bytes.length + overheadBytes(socket);
  }
  if (socket.starved.size > 0 && [...socket.starved].every((sender) => isWritable(sender, socket))) {
    wakeStarved(timeline, socket);
  }
}
