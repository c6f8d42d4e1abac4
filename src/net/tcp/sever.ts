// The `reset` and `blackhole` faults: something between the two ends breaks a connection.
import { notify } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { receiveReset } from './close.ts';
import { bothEnds, type End } from './connection.ts';
import { armKeepAlive } from './keep-alive.ts';
import { findListener } from './listener.ts';

/** Bytes under way are lost, so each side has received a prefix. Returns whether there was anything to end. */
export function sever(network: Network, end: End, mode: 'rst' | 'fin'): boolean {
  if (end.connection.severed || end.connection.blackholedBy !== undefined) return false;
  // Only a port that accepts the connection can close it in order.
  if (mode === 'fin' && end.state === 'connecting' && !(end.remoteHost.up && findListener(end))) return false;
  end.connection.severed = true;
  for (const side of bothEnds(end)) {
    if (mode === 'rst') {
      receiveReset(network, side);
    } else if (side.state !== 'closed') {
      side.state = 'open';
      side.finReceived = true;
      notify(network.timeline, side.socket.waitable);
      armKeepAlive(network, side);
    }
  }
  return true;
}

export function blackhole(network: Network, end: End, id: string): void {
  end.connection.blackholedBy ??= id;
  for (const side of bothEnds(end)) armKeepAlive(network, side);
}
