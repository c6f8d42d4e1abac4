// The ways in which a connection ends.
import { createByteQueue } from '../../base/byte-queue.ts';
import { ECONNREFUSED, ECONNRESET, ENOTCONN, EPIPE } from '../../base/errno.ts';
import { MINUTE } from '../../timeline/time.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { releasePort } from '../ports.ts';
import { noteFailure } from './attempts.ts';
import { type End, isFinished, isOutside, type TcpSocket } from './connection.ts';
import { armKeepAlive } from './keep-alive.ts';
import { stopListening } from './listener.ts';
import { sendControl } from './packets.ts';
import { flush } from './send.ts';

const TIME_WAIT_NS = MINUTE;

/** Ends this side at once. What it has received can still be read. */
export function terminate(network: Network, end: End, errno: number): void {
  if (end.state === 'closed') return;
  end.state = 'closed';
  end.readShut = end.writeShut = true;
  end.unsent = createByteQueue();
  end.socket.error = errno;
  network.ends.delete(end);
  notify(network.timeline, end.socket.waitable);
}

/** Ends this side without the peer hearing of it. */
export function vanish(network: Network, end: End, errno: number): void {
  terminate(network, end, errno);
  if (end.peer) armKeepAlive(network, end.peer);
}

export function abort(network: Network, end: End, errno: number): void {
  const told = end.state === 'open' && sendControl(network, end, 'abort');
  (told ? terminate : vanish)(network, end, errno);
}

export function receiveReset(network: Network, end: End): void {
  const { connection } = end;
  if (connection.client === end.socket && connection.isPending && !end.orphan && end.state !== 'closed') {
    noteFailure(network, connection.attempts, false);
  }
  if (end.state === 'connecting') terminate(network, end, ECONNREFUSED);
  else if (isFinished(end) && end.outstandingBytes === 0) terminate(network, end, 0);
  else terminate(network, end, end.finReceived ? EPIPE : ECONNRESET);
}

function shutWrite(network: Network, end: End): void {
  if (end.writeShut) return;
  end.writeShut = true;
  const { host, local, options } = end.socket;
  if (!end.finReceived) {
    const reusable = Boolean(options.reuseAddress || options.reusePort);
    host.timeWaits.set(local.port, { untilNs: network.timeline.nowNs + TIME_WAIT_NS, reusable });
  }
  flush(network, end);
}

export function shutdown(network: Network, socket: TcpSocket, read: boolean, write: boolean): number {
  const { end, listener } = socket;
  if (listener) {
    if (read) stopListening(network, listener, false);
    return 0;
  }
  if (!end || end.state === 'closed' || isFinished(end)) return -ENOTCONN;
  if (end.state === 'connecting' && !end.out.link.direct) terminate(network, end, ECONNRESET);
  end.readShut ||= read;
  if (write) shutWrite(network, end);
  notify(network.timeline, socket.waitable);
  return 0;
}

export function closeEnd(network: Network, end: End, how: 'orderly' | 'abort' | 'power-cut'): void {
  releasePort(end.socket);
  network.ends.delete(end);
  end.orphan = true;
  if (end.state === 'closed') return;
  if (how === 'power-cut') {
    // The broker need not wait for a timeout to learn what it did itself.
    if (end.peer && isOutside(end)) terminate(network, end.peer, ECONNRESET);
    vanish(network, end, 0);
  } else if (end.state === 'connecting' && !end.out.link.direct) {
    terminate(network, end, 0);
  } else if (!isFinished(end) && (how === 'abort' || end.inbox.sizeBytes > 0)) {
    abort(network, end, 0);
  } else {
    end.readShut = true;
    shutWrite(network, end);
  }
}

export function closeTcp(network: Network, socket: TcpSocket, powerCut: boolean): void {
  const { end, listener, options } = socket;
  if (listener) stopListening(network, listener, powerCut);
  if (!end) return releasePort(socket);
  closeEnd(network, end, powerCut ? 'power-cut' : options.linger && options.lingerSeconds === 0 ? 'abort' : 'orderly');
}
