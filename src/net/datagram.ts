// A datagram's way through the network.
import { ECONNREFUSED } from '../base/errno.ts';
import { drawMagnitude } from '../timeline/fate.ts';
import { addEvent, notify } from '../timeline/timeline.ts';
import { type Endpoint, isMulticast } from './address.ts';
import type { Host } from './host.ts';
import { faultFate } from './lane.ts';
import { type Link, linkBetween } from './link.ts';
import type { Network } from './network.ts';
import { chooseReceiver, covers } from './ports.ts';
import { DATAGRAM_OVERHEAD_BYTES } from './socket.ts';
import { describePassage } from './tap.ts';
import { type Passage, travel } from './transit.ts';
import type { UdpSocket } from './udp.ts';

/** A thousand full Ethernet frames, Linux's default for a device's queue. */
const LINK_QUEUE_BYTES = 1_500_000;
const SHORTEST_DETOUR_NS = 100_000;
const LONGEST_DETOUR_NS = 100_000_000;

export interface Datagram {
  owner: 'net';
  type: 'datagram';
  /** Who hears of a closed port. */
  sender: UdpSocket | undefined;
  host: Host;
  source: Endpoint;
  destination: Endpoint;
  unicast: boolean;
  bytes: Uint8Array;
}

/** ICMP's "port unreachable". */
export interface Refusal {
  owner: 'net';
  type: 'refusal';
  socket: UdpSocket;
  destination: Endpoint;
}

function isSame(a: Endpoint, b: Endpoint): boolean {
  return a.port === b.port && a.address === b.address;
}

function tapDatagram(network: Network, fromNode: number, datagram: Datagram, passage: Passage): void {
  network.packets?.push({
    protocol: 'udp',
    fromNode,
    toNode: datagram.host.node,
    source: datagram.source,
    destination: datagram.destination,
    sentNs: network.timeline.nowNs,
    ...describePassage(passage),
    flags: 0,
    sequence: 0,
    acknowledged: 0,
    bytes: datagram.bytes,
  });
}

export function launchDatagram(network: Network, fromNode: number, datagram: Datagram, passage: Passage): void {
  if (typeof passage === 'bigint') addEvent(network.timeline, passage, datagram);
  tapDatagram(network, fromNode, datagram, passage);
}

function isQueueFull(link: Link, nowNs: bigint): boolean {
  if (link.bandwidthBytesPerSecond === Infinity) return false;
  return (Number(link.busyUntilNs - nowNs) / 1e9) * link.bandwidthBytesPerSecond > LINK_QUEUE_BYTES;
}

/** A window of loss also delays some datagrams past later ones, and delivers some twice. */
function disturb(network: Network, link: Link, arrivalNs: bigint): bigint[] {
  for (const { id, loss = 0 } of link.degradations) {
    const draw = faultFate(network.timeline, link.datagrams, `${id}:detour`);
    if (draw() >= loss / 2) continue;
    network.firedIds.add(id);
    const lateNs = arrivalNs + BigInt(Math.round(drawMagnitude(draw, SHORTEST_DETOUR_NS, LONGEST_DETOUR_NS)));
    return draw() < 0.5 ? [lateNs] : [arrivalNs, lateNs];
  }
  return [arrivalNs];
}

export function dispatchDatagram(network: Network, from: Host, datagram: Datagram): void {
  const link = linkBetween(network, from, datagram.host);
  const overflows = isQueueFull(link, network.timeline.nowNs);
  const passage = overflows ? 'lost' : travel(network, link, link.datagrams, datagram.bytes.length);
  if (typeof passage !== 'bigint' || link.degradations.length === 0) {
    return launchDatagram(network, from.node, datagram, passage);
  }
  for (const arrivalNs of disturb(network, link, passage)) launchDatagram(network, from.node, datagram, arrivalNs);
}

function enqueue(network: Network, socket: UdpSocket, datagram: Datagram): void {
  if (socket.chargedBytes > socket.options.receiveBufferBytes) return;
  socket.chargedBytes += datagram.bytes.length + DATAGRAM_OVERHEAD_BYTES;
  socket.queue.push(datagram);
  notify(network.timeline, socket.waitable);
}

function isSubscribed(socket: UdpSocket, { source, destination }: Datagram): boolean {
  const sources = socket.groups.get(destination.address);
  return sources !== undefined && (sources.size === 0 || sources.has(source.address));
}

/** As on Linux, once any socket of a host has joined a group, those that never did receive from it too. */
function groupReceivers(candidates: UdpSocket[], datagram: Datagram): UdpSocket[] {
  const { address } = datagram.destination;
  if (!isMulticast(address)) return candidates;
  const everySocket = [...datagram.host.ports.udp.values()].flatMap((sockets) => [...sockets]);
  if (!everySocket.some((socket) => isSubscribed(socket, datagram))) return [];
  return candidates.filter((socket) => !socket.groups.has(address) || isSubscribed(socket, datagram));
}

function refuse(network: Network, { sender, host, destination }: Datagram): void {
  if (!sender?.remote) return;
  const link = linkBetween(network, host, sender.host);
  const passage = travel(network, link, link.datagrams, 0);
  if (typeof passage !== 'bigint') return;
  addEvent(network.timeline, passage, { owner: 'net', type: 'refusal', socket: sender, destination });
}

export function receiveDatagram(network: Network, datagram: Datagram): void {
  const { host, source, destination } = datagram;
  if (!host.up) return;
  const candidates: UdpSocket[] = [];
  for (const socket of host.ports.udp.get(destination.port) ?? []) {
    if (covers(socket, destination.address) && (!socket.remote || isSame(socket.remote, source))) {
      candidates.push(socket);
    }
  }
  if (!datagram.unicast) {
    for (const socket of groupReceivers(candidates, datagram)) enqueue(network, socket, datagram);
    return;
  }
  const receiver = candidates.find(({ remote }) => remote) ?? chooseReceiver(candidates, (socket) => socket, source);
  if (receiver) enqueue(network, receiver, datagram);
  else refuse(network, datagram);
}

export function receiveRefusal(network: Network, { socket, destination }: Refusal): void {
  if (!socket.remote || !isSame(socket.remote, destination)) return;
  socket.error = ECONNREFUSED;
  notify(network.timeline, socket.waitable);
}
