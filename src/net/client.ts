// A TCP client inside the broker, for published ports and the observer. No fault touches it, and it takes none of
// a node's ports or fates.
import { ECONNREFUSED } from '../base/errno.ts';
import type { Waitable } from '../timeline/timeline.ts';
import { familyOf, isWildcard, LOOPBACK } from './address.ts';
import { createHost } from './host.ts';
import { OUTSIDE } from './link.ts';
import type { Network } from './network.ts';
import { covers } from './ports.ts';
import { abort, shutdown, terminate } from './tcp/close.ts';
import { createTcpSocket, type End, isSilent } from './tcp/connection.ts';
import { createClientEnd, sendSyn } from './tcp/handshake.ts';
import { consume } from './tcp/receive.ts';
import { sendRoom, write } from './tcp/send.ts';

// Above the guests' ephemeral range.
const FIRST_PORT = 61_000;
const PORTS = 4536;

export interface Client {
  end: End;
  /** Notified when its state changes, bytes arrive or room is freed. */
  waitable: Waitable;
}

function listeningAddress(network: Network, node: number, port: number): string {
  const socket = network.hosts[node]!.listeners.get(port)?.[0]?.socket;
  if (!socket || covers(socket, LOOPBACK[4])) return LOOPBACK[4];
  return isWildcard(socket.local.address) ? LOOPBACK[6] : socket.local.address;
}

export function dial(network: Network, node: number, port: number): Client {
  const host = network.hosts[node]!;
  const link = network.outsideLink;
  const address = listeningAddress(network, node, port);
  const family = familyOf(address);
  const socket = createTcpSocket({ ...createHost(host.subnet, OUTSIDE, 'weft'), up: true }, family);
  socket.local = { address: LOOPBACK[family], port: FIRST_PORT + (link.connections % PORTS) };
  const end = createClientEnd(socket, host, { address, port }, link, link);
  if (host.up) sendSyn(network, end);
  else terminate(network, end, ECONNREFUSED);
  return { end, waitable: socket.waitable };
}

/** Copies and sends as much as there is room for, and returns how much that was. */
export function clientSend(network: Network, client: Client, bytes: Uint8Array): number {
  let sentBytes = 0;
  while (sentBytes < bytes.length && sendRoom(client.end) > 0) {
    const part = Buffer.from(bytes.subarray(sentBytes, sentBytes + sendRoom(client.end)));
    write(network, client.end, part);
    sentBytes += part.length;
  }
  return sentBytes;
}

/** Takes all that has arrived. */
export function clientReceive(network: Network, { end }: Client): Uint8Array[] {
  const chunks = [...end.inbox.chunks];
  if (chunks.length > 0) consume(network, end, end.inbox.sizeBytes);
  return chunks;
}

/** All that the guest has written and the client has yet to take. It changes nothing. */
export function bytesUnderWay({ timeline }: Network, { end }: Client): Uint8Array[] {
  const { peer, connection, inbox } = end;
  if (!peer || connection.severed) return inbox.chunks;
  const segments = timeline.heap
    .toSorted((a, b) => Number(a.atNs - b.atNs) || a.index - b.index)
    .flatMap(({ event }) =>
      event.owner === 'net' && event.type === 'segment' && event.sender === peer ? event.bytes : [],
    );
  return [...inbox.chunks, ...segments, ...(isSilent(peer, peer.out) ? [] : peer.unsent.chunks)];
}

/** Sends FIN after what was sent. It can still receive. */
export function clientEnd(network: Network, client: Client): void {
  shutdown(network, client.end.socket, false, true);
}

export function clientAbort(network: Network, client: Client): void {
  abort(network, client.end, 0);
}

/** `ended` means that the guest has sent FIN. Bytes may still wait in `clientReceive` after it has ended or failed. */
export function clientState({ end }: Client): 'connecting' | 'open' | 'ended' | 'failed' {
  if (end.finReceived) return 'ended';
  return end.state === 'closed' ? 'failed' : end.state;
}
