// The sending half. The model knows at once that a segment is lost, so only then does it keep it and set a timer.
import { type ByteQueue, dropBytes, pushBytes } from '../../base/byte-queue.ts';
import { NO_BYTES } from '../../base/bytes.ts';
import { shortestLatency } from '../../timeline/latency.ts';
import { earlier, MILLISECOND } from '../../timeline/time.ts';
import { addEvent } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { noteAttempt } from './attempts.ts';
import { type Connection, type End, isGone } from './connection.ts';
import { armKeepAlive } from './keep-alive.ts';
import { sendSegment } from './packets.ts';
import { awaitRetransmit } from './retransmit.ts';
import { freeBytes, roomAtPeer } from './window.ts';

/** What Linux hands a network card at once. */
export const LARGEST_SEGMENT_BYTES = 65_536;
export const ETHERNET_SEGMENT_BYTES = 1448;
const SEGMENTS_PER_SECOND_WHEN_LIMITED = 100;

/** How many bytes `write` takes now. */
export function sendRoom(end: End): number {
  return end.state === 'open' && !end.writeShut && end.window === 'open' ? Math.max(0, freeBytes(end)) : 0;
}

function noteAsked(connection: Connection, nowNs: bigint): void {
  if (!connection.isPending) noteAttempt(connection.attempts, nowNs);
  connection.attempts.requests++;
  connection.askedNs = nowNs;
  connection.isPending = true;
}

/** Keeps the bytes, which must fit in `sendRoom`. */
export function write(network: Network, end: End, bytes: Uint8Array): void {
  const isFree = end.heldBy === undefined && end.unsent.sizeBytes === 0 && end.unacknowledgedBytes === 0;
  const fits = bytes.length <= Math.min(LARGEST_SEGMENT_BYTES, roomAtPeer(end));
  end.outstandingBytes += bytes.length;
  if (end.connection.client === end.socket) noteAsked(end.connection, network.timeline.nowNs);
  if (!isFree || !fits || end.out.link.bandwidthBytesPerSecond < Infinity) {
    pushBytes(end.unsent, bytes);
    flush(network, end);
  } else if (!sendSegment(network, end, bytes)) {
    pushBytes(end.unsent, bytes);
    awaitRetransmit(network, end);
  }
  if (freeBytes(end) <= 0) end.window = 'full';
}

/** Joins waiting writes, and cuts only one that is too large by itself. */
function nextSegment({ chunks }: ByteQueue, limitBytes: number): Uint8Array {
  let count = 0;
  let sizeBytes = 0;
  while (count < chunks.length && sizeBytes + chunks[count]!.length <= limitBytes) sizeBytes += chunks[count++]!.length;
  return count > 1 ? Buffer.concat(chunks.slice(0, count)) : chunks[0]!.subarray(0, limitBytes);
}

/** Sends what is waiting, then the FIN, until something is lost, the link is busy or the peer is full. */
export function flush(network: Network, end: End): void {
  if (end.heldBy !== undefined || end.state !== 'open' || end.unacknowledgedBytes > 0) return;
  const { link } = end.out;
  const shareBytes = Math.floor(link.bandwidthBytesPerSecond / SEGMENTS_PER_SECOND_WHEN_LIMITED);
  const limitBytes = Math.min(Math.max(shareBytes, ETHERNET_SEGMENT_BYTES), LARGEST_SEGMENT_BYTES);
  while (end.unsent.sizeBytes > 0) {
    const roomBytes = roomAtPeer(end);
    if (roomBytes <= 0) {
      end.heldBy = 'peer';
      return armKeepAlive(network, end);
    }
    const bytes = nextSegment(end.unsent, Math.min(limitBytes, roomBytes));
    if (!sendSegment(network, end, bytes)) return awaitRetransmit(network, end);
    dropBytes(end.unsent, bytes.length);
    if (link.bandwidthBytesPerSecond < Infinity) {
      // One segment at a time, so that connections share the link and speed up when the limit is lifted.
      end.heldBy = 'resume';
      return addEvent(network.timeline, link.busyUntilNs, { owner: 'net', type: 'resume', end });
    }
  }
  if (end.writeShut && !end.finSent && !sendSegment(network, end, NO_BYTES, true)) awaitRetransmit(network, end);
}

export function resume(network: Network, end: End): void {
  if (isGone(end) || end.heldBy !== 'resume') return;
  end.heldBy = undefined;
  flush(network, end);
}

/** The least time from a write to any event that it causes. */
export function unseenForNs({ out: { link }, stalledSinceNs }: End): bigint {
  if (link.bandwidthBytesPerSecond < Infinity || stalledSinceNs !== undefined) return 0n;
  // A lost write sets a timer, and the shortest is a TCP_USER_TIMEOUT of 1.
  return earlier(shortestLatency(link.latency), MILLISECOND);
}
