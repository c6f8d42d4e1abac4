// One timer for each direction, with Linux's back-off and its limits.
import { NO_BYTES } from '../../base/bytes.ts';
import { ETIMEDOUT } from '../../base/errno.ts';
import { earlier, later, MILLISECOND, SECOND } from '../../timeline/time.ts';
import { addEvent } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { vanish } from './close.ts';
import { type End, isGone } from './connection.ts';
import { sendSyn } from './handshake.ts';
import { sendSegment } from './packets.ts';
import { flush } from './send.ts';
import { roomAtPeer } from './window.ts';

const FIRST_TIMEOUT_NS = 200n * MILLISECOND;
const FIRST_SYN_TIMEOUT_NS = SECOND;
const LONGEST_TIMEOUT_NS = 120n * SECOND;
// `tcp_retries2`, which comes to 924.6 s, and `tcp_orphan_retries`, which comes to 102.2 s.
const RETRIES = 15;
const ORPHAN_RETRIES = 8;

/** When TCP_USER_TIMEOUT runs out, if it is set. */
function userDeadlineNs(end: End, nowNs: bigint): bigint | undefined {
  const { userTimeoutMs } = end.socket.options;
  return userTimeoutMs > 0 ? (end.stalledSinceNs ?? nowNs) + BigInt(userTimeoutMs) * MILLISECOND : undefined;
}

function hasGivenUp(end: End, nowNs: bigint): boolean {
  if (end.state === 'connecting' && (end.orphan || end.retries >= end.socket.options.synRetries)) return true;
  const deadlineNs = userDeadlineNs(end, nowNs);
  if (deadlineNs !== undefined) return nowNs >= deadlineNs;
  return end.state === 'open' && end.retries >= (end.orphan ? ORPHAN_RETRIES : RETRIES);
}

/** Something that this end sent will get no answer. */
export function awaitRetransmit(network: Network, end: End): void {
  if (end.heldBy === 'retransmit' || isGone(end)) return;
  const { timeline } = network;
  end.heldBy = 'retransmit';
  end.stalledSinceNs ??= timeline.nowNs;
  const firstNs = end.state === 'connecting' ? FIRST_SYN_TIMEOUT_NS : FIRST_TIMEOUT_NS;
  const dueNs = timeline.nowNs + earlier(firstNs << BigInt(end.retries), LONGEST_TIMEOUT_NS);
  const atNs = later(timeline.nowNs, earlier(dueNs, userDeadlineNs(end, timeline.nowNs) ?? dueNs));
  addEvent(timeline, atNs, { owner: 'net', type: 'retransmit', end });
}

/** After a timeout, nothing new leaves until what was sent has been acknowledged. */
function hasFreshToSend(end: End): boolean {
  if (end.unacknowledgedBytes > 0) return false;
  return end.unsent.sizeBytes > 0 ? roomAtPeer(end) > 0 : end.writeShut !== end.finSent;
}

export function retransmit(network: Network, end: End): void {
  if (isGone(end)) return;
  end.heldBy = undefined;
  if (hasGivenUp(end, network.timeline.nowNs)) return vanish(network, end, ETIMEDOUT);
  end.retries++;
  if (end.state === 'connecting') sendSyn(network, end);
  else if (hasFreshToSend(end)) flush(network, end);
  // The peer has all that is to be sent again or will take nothing, so an empty segment draws the same answer.
  else if (!sendSegment(network, end, NO_BYTES)) awaitRetransmit(network, end);
}

export function resetBackOff(end: End): void {
  end.retries = 0;
  end.stalledSinceNs = undefined;
  end.unacknowledgedBytes = 0;
}
