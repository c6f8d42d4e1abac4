// Back-pressure. The receiver takes what fits its buffer, and the rest waits in the sender's.
import { notify } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { bothEnds, type End, isGone, RECEIVE_BUFFER_BYTES } from './connection.ts';
import { sendControl } from './packets.ts';
import { awaitRetransmit } from './retransmit.ts';
import { flush } from './send.ts';

/** Linux's `net.ipv4.tcp_rmem`. */
const LARGEST_RECEIVE_BUFFER_BYTES = 6_291_456;

/** Linux charges the buffer for each packet's own keeping too. */
function peerBufferBytes(end: End): number {
  const sizeBytes = end.peer?.socket.options.receiveBufferBytes ?? RECEIVE_BUFFER_BYTES;
  return sizeBytes - (sizeBytes >> 6);
}

/** The receive window: how much more may be sent before the peer reads. */
export function roomAtPeer(end: End): number {
  return peerBufferBytes(end) - (end.outstandingBytes - end.unsent.sizeBytes);
}

/** Tells a sender that waits for it once half of the buffer is free. That doubles while its reader keeps up. */
export function offerRoom(network: Network, reader: End, writer: End): void {
  if (writer.heldBy !== 'peer' && writer.heldBy !== 'update') return;
  const { options } = reader.socket;
  if (reader.inbox.sizeBytes === 0 && roomAtPeer(writer) === peerBufferBytes(writer) && !options.receiveBufferIsFixed) {
    options.receiveBufferBytes = Math.min(2 * options.receiveBufferBytes, LARGEST_RECEIVE_BUFFER_BYTES);
  }
  if (writer.heldBy === 'update' || 2 * roomAtPeer(writer) < peerBufferBytes(writer)) return;
  if (sendControl(network, writer, 'window')) writer.heldBy = 'update';
  else awaitRetransmit(network, writer);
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
  if (writer.heldBy === 'update') {
    writer.heldBy = undefined;
    if (!isGone(writer)) flush(network, writer);
    offerWindow(network, writer);
  }
  if (writer.window !== 'opening') return;
  writer.window = freeBytes(writer) > 0 ? 'open' : 'full';
  notify(network.timeline, writer.socket.waitable);
}

/** A guest that resizes a buffer may use up its room, or gain some. */
export function resizeWindows(network: Network, end: End): void {
  for (const writer of bothEnds(end)) {
    if (writer.state !== 'open') continue;
    if (writer.peer) offerRoom(network, writer.peer, writer);
    if (writer.window === 'open' && freeBytes(writer) <= 0) writer.window = 'full';
    else offerWindow(network, writer);
  }
}
