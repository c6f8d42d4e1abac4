// The receiving half. An acknowledgement is no event: a segment's arrival settles it, if the way back is open.
import { dropBytes, pushBytes } from '../../base/byte-queue.ts';
import { ECONNRESET } from '../../base/errno.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { markFired } from '../transit.ts';
import { noteFailure, noteReply } from './attempts.ts';
import { terminate } from './close.ts';
import { type End, isGone, isSilent } from './connection.ts';
import { admit, findListener } from './listener.ts';
import { type Segment, sendControl } from './packets.ts';
import { awaitRetransmit, resetBackOff } from './retransmit.ts';
import { flush } from './send.ts';
import { offerRoom, offerWindow } from './window.ts';

function leaveUnanswered(network: Network, { type, sender, bytes }: Segment): void {
  if (type === 'keep-alive-probe') return;
  sender.unacknowledgedBytes += bytes.length;
  awaitRetransmit(network, sender);
}

function refuse(network: Network, segment: Segment): void {
  const { sender } = segment;
  if (isGone(sender)) return;
  const answers = sender.remoteHost.up || sender.connection.severed;
  if (!answers || !sendControl(network, sender, 'reset')) leaveUnanswered(network, segment);
}

function acknowledge(network: Network, segment: Segment): void {
  const { sender } = segment;
  if (isSilent(sender, sender.back)) {
    const { blackholedBy } = sender.connection;
    markFired(network, blackholedBy === undefined ? sender.back.link.cutBy : [blackholedBy]);
    return leaveUnanswered(network, segment);
  }
  if (sender.stalledSinceNs !== undefined || sender.unsent.sizeBytes > 0) {
    resetBackOff(sender);
    flush(network, sender);
  }
  sender.lastHeardNs = network.timeline.nowNs;
  sender.unansweredProbes = 0;
  offerWindow(network, sender);
}

/** Linux drops the last step of a handshake while the queue is full, and all that follows it. */
function meetsFullQueue({ sender }: Segment): boolean {
  const listener = sender.peer || sender.connection.disowned ? undefined : findListener(sender);
  return listener !== undefined && listener.queue.length > listener.backlog;
}

export function receiveSegment(network: Network, segment: Segment): void {
  const { deferred, severed } = segment.sender.connection;
  if (!severed && meetsFullQueue(segment)) {
    if (segment.fin || segment.bytes.length > 0) deferred.push(segment);
    return leaveUnanswered(network, segment);
  }
  if (deferred.length > 0) for (const earlier of deferred.splice(0)) takeSegment(network, earlier);
  takeSegment(network, segment);
}

function noteArrival(network: Network, { connection, socket, remoteHost }: End, bytes: Uint8Array): void {
  if (connection.client !== socket) {
    if (bytes.length > 0 && remoteHost !== socket.host) socket.host.requestsHeard++;
    return;
  }
  if (bytes.length > 0) connection.answeredNs = network.timeline.nowNs;
  if (!connection.isPending) return;
  connection.isPending = false;
  if (bytes.length > 0) noteReply(network, connection.attempts, bytes);
  else noteFailure(network, connection.attempts, false);
}

function takeSegment(network: Network, segment: Segment): void {
  const { sender, bytes, fin } = segment;
  if (sender.connection.severed) return fin ? undefined : refuse(network, segment);
  const receiver = sender.peer ?? admit(network, sender);
  if (!receiver || isGone(receiver)) return refuse(network, segment);
  if (bytes.length > 0 && receiver.readShut && receiver.writeShut) {
    terminate(network, receiver, ECONNRESET);
    return refuse(network, segment);
  }

  if (fin || bytes.length > 0) noteArrival(network, receiver, bytes);
  pushBytes(receiver.inbox, bytes);
  receiver.receivedBytes += bytes.length;
  receiver.finReceived ||= fin;
  receiver.lastHeardNs = network.timeline.nowNs;
  receiver.unansweredProbes = 0;
  if (fin || bytes.length > 0) notify(network.timeline, receiver.socket.waitable);
  acknowledge(network, segment);
}

/** The guest has read that many bytes from the front of the inbox. */
export function consume(network: Network, end: End, countBytes: number): void {
  dropBytes(end.inbox, countBytes);
  const writer = end.peer!;
  writer.outstandingBytes -= countBytes;
  if (end.state !== 'open') return;
  offerRoom(network, end, writer);
  offerWindow(network, writer);
}
