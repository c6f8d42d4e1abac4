// Keep-alive and zero-window probes. A healthy connection would answer them all, so only a broken one gets timers.
import { NO_BYTES } from '../../base/bytes.ts';
import { ETIMEDOUT } from '../../base/errno.ts';
import { MILLISECOND, SECOND } from '../../timeline/time.ts';
import { addEvent } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { abort } from './close.ts';
import { type End, isFinished, isGone, isSilent } from './connection.ts';
import { sendSegment } from './packets.ts';
import { awaitRetransmit } from './retransmit.ts';

function isBroken(end: End): boolean {
  if (end.state !== 'open' || end.orphan || isGone(end) || isFinished(end)) return false;
  const peerGone = end.peer ? isGone(end.peer) : !end.remoteHost.up;
  return peerGone || end.connection.severed || isSilent(end, end.out) || isSilent(end, end.back);
}

function idleNs(end: End): bigint {
  return BigInt(end.socket.options.keepIdleSeconds) * SECOND;
}

function setTimer(network: Network, end: End, atNs: bigint): void {
  end.keepAliveAtNs = atNs;
  addEvent(network.timeline, atNs, { owner: 'net', type: 'keep-alive', end });
}

/** Call it whenever the connection may have broken without this end being told. */
export function armKeepAlive(network: Network, end: End): void {
  if (!isBroken(end)) return;
  if (end.window === 'full' || end.heldBy === 'peer') awaitRetransmit(network, end);
  if (!end.socket.options.keepAlive || end.keepAliveAtNs !== undefined) return;
  // Until now, a probe was answered at the end of each idle period.
  const { nowNs } = network.timeline;
  end.lastHeardNs = nowNs - ((nowNs - end.lastHeardNs) % idleNs(end));
  setTimer(network, end, end.lastHeardNs + idleNs(end));
}

export function armKeepAlives(network: Network): void {
  for (const end of network.ends) armKeepAlive(network, end);
}

/** The guest has changed a keep-alive option. */
export function restartKeepAlive(network: Network, end: End): void {
  end.keepAliveAtNs = undefined;
  armKeepAlive(network, end);
}

function hasGivenUp(end: End, nowNs: bigint): boolean {
  const { userTimeoutMs, keepProbes } = end.socket.options;
  if (userTimeoutMs === 0) return end.unansweredProbes >= keepProbes;
  return end.unansweredProbes > 0 && nowNs - end.lastHeardNs >= BigInt(userTimeoutMs) * MILLISECOND;
}

export function keepAlive(network: Network, end: End): void {
  const { nowNs } = network.timeline;
  if (end.keepAliveAtNs === undefined || nowNs < end.keepAliveAtNs) return;
  end.keepAliveAtNs = undefined;
  if (end.state !== 'open' || end.orphan || isGone(end)) return;
  // As on Linux, data that waits for an answer leaves the matter to the retransmission timer.
  const retransmitting = end.stalledSinceNs !== undefined;
  if (!retransmitting && hasGivenUp(end, nowNs)) return abort(network, end, ETIMEDOUT);
  if (!isBroken(end)) {
    end.unansweredProbes = 0;
  } else if (retransmitting) {
    setTimer(network, end, nowNs + idleNs(end));
  } else if (nowNs < end.lastHeardNs + idleNs(end)) {
    setTimer(network, end, end.lastHeardNs + idleNs(end));
  } else {
    end.unansweredProbes++;
    sendSegment(network, end, NO_BYTES, false, 'keep-alive-probe');
    setTimer(network, end, nowNs + BigInt(end.socket.options.keepIntervalSeconds) * SECOND);
  }
}
