// Back-pressure. A direction holds as much as the sender's and the receiver's buffers together.
import { notify } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { bothEnds, type End, RECEIVE_BUFFER_BYTES } from './connection.ts';
import { sendControl } from './packets.ts';
import { awaitRetransmit } from './retransmit.ts';

function peerBufferBytes(end: End): number {
  return end.peer?.socket.options.receiveBufferBytes ?? RECEIVE_BUFFER_BYTES;
}

/** What SIOCOUTQ shows: the bytes that Linux would still hold on the sender's side. */
export function queuedBytes(end: End): number {
  const takenBytes = Math.min(end.peer?.inbox.sizeBytes ?? 0, peerBufferBytes(end));
  return Math.max(end.outstandingBytes - takenBytes, end.unsent.sizeBytes + end.unacknowledgedBytes);
}

/** A write of n bytes lowers this by n at most, whatever becomes of them. */
export function freeBytes(end: End): number {
  const stuckBytes = end.unsent.sizeBytes + end.unacknowledgedBytes;
  return end.socket.options.sendBufferBytes - Math.max(stuckBytes, end.outstandingBytes - peerBufferBytes(end));
}

/** As on Linux, a writer that ran out of room is woken once a third of its buffer is free. */
export function offerWindow(network: Network, writer: End): void {
  if (writer.window !== 'full' || 3 * freeBytes(writer) < writer.socket.options.sendBufferBytes) return;
  if (sendControl(network, writer, 'window')) writer.window = 'opening';
  else awaitRetransmit(network, writer);
}

export function openWindow(network: Network, writer: End): void {
  writer.window = freeBytes(writer) > 0 ? 'open' : 'full';
  notify(network.timeline, writer.socket.waitable);
}

/** A guest that resizes a buffer may use up its room, or gain some. */
export function resizeWindows(network: Network, end: End): void {
  for (const writer of bothEnds(end)) {
    if (writer.state !== 'open') continue;
    if (writer.window === 'open' && freeBytes(writer) <= 0) writer.window = 'full';
    else offerWindow(network, writer);
  }
}
