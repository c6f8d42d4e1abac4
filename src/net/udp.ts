// UDP sockets, as a guest uses them. `datagram.ts` carries what they send.
import { EACCES, EAGAIN, EDESTADDRREQ, EINVAL, EMSGSIZE, ENETUNREACH, EPIPE } from '../base/errno.ts';
import { NEVER } from '../timeline/time.ts';
import {
  ANY,
  type Endpoint,
  familyOf,
  type IpFamily,
  isBroadcast,
  isMulticast,
  isWildcard,
  LOOPBACK,
  LOOPBACK_BROADCAST,
} from './address.ts';
import { type Datagram, dispatchDatagram } from './datagram.ts';
import { isNameServer, queryNameServer } from './dns.ts';
import type { Host } from './host.ts';
import type { Network } from './network.ts';
import { ensurePort, releasePort } from './ports.ts';
import { findRoute, speaks } from './route.ts';
import { createSocketBase, DATAGRAM_OVERHEAD_BYTES, type IpSocketBase, takeError } from './socket.ts';

const LARGEST_DATAGRAM_BYTES = { 4: 65_507, 6: 65_527 };

export interface UdpSocket extends IpSocketBase {
  protocol: 'udp';
  remote: Endpoint | undefined;
  /** The address to return to when it disconnects. */
  unconnectedAddress: string | undefined;
  queue: Datagram[];
  chargedBytes: number;
  /** The multicast groups that it has joined, each with the sources that it takes. None means all. */
  groups: Map<string, Set<string>>;
  /** Where it has sent to from its present address, as guests name those places, and the least delay to any. */
  reached: { names: bigint[]; soonestNs: bigint };
  readShut: boolean;
  writeShut: boolean;
}

/** Where a datagram goes: one host, or several for broadcast and multicast. */
export interface Fanout {
  hosts: Host[];
  sourceAddress: string;
  destination: Endpoint;
  unicast: boolean;
}

export function createUdpSocket(host: Host, family: IpFamily): UdpSocket {
  return {
    protocol: 'udp',
    ...createSocketBase(host),
    family,
    local: { address: ANY[family], port: 0 },
    fixedPort: false,
    remote: undefined,
    unconnectedAddress: undefined,
    queue: [],
    chargedBytes: 0,
    groups: new Map(),
    reached: { names: [], soonestNs: NEVER },
    readShut: false,
    writeShut: false,
  };
}

function findGroupFanout(network: Network, socket: UdpSocket, destination: Endpoint): Fanout | number {
  const { host, local, options } = socket;
  const family = familyOf(destination.address);
  const broadcast = isBroadcast(host, destination.address);
  if (!speaks(socket, destination.address)) return -ENETUNREACH;
  if (broadcast && !options.broadcast) return -EACCES;
  // Nodes have no IPv6 address but their own loopback.
  const staysHome = family === 6 || destination.address === LOOPBACK_BROADCAST;
  const hosts = (staysHome ? [host] : network.hosts).filter((to) => to !== host || broadcast || options.multicastLoop);
  const unspecific = isWildcard(local.address) || isMulticast(local.address) || isBroadcast(host, local.address);
  const sourceAddress = staysHome ? (unspecific ? LOOPBACK[family] : local.address) : host.address;
  return { hosts, sourceAddress, destination, unicast: false };
}

function findFanout(network: Network, socket: UdpSocket, destination: Endpoint): Fanout | number {
  const { address } = destination;
  if (!network.hostsByAddress.has(address) && (isBroadcast(socket.host, address) || isMulticast(address))) {
    return findGroupFanout(network, socket, destination);
  }
  const route = findRoute(network, socket, destination);
  if (typeof route === 'number') return route;
  return { hosts: [route.host], sourceAddress: route.sourceAddress, destination: route.destination, unicast: true };
}

export function connectUdp(network: Network, socket: UdpSocket, destination: Endpoint): number {
  const fanout = findFanout(network, socket, destination);
  if (typeof fanout === 'number') return fanout;
  if (!ensurePort(network, socket)) return -EAGAIN;
  socket.unconnectedAddress ??= socket.local.address;
  socket.local = { address: fanout.sourceAddress, port: socket.local.port };
  socket.remote = fanout.destination;
  return 0;
}

/** As on Linux, a port that the guest did not choose is given up. */
export function disconnectUdp(socket: UdpSocket): void {
  const address = socket.unconnectedAddress ?? socket.local.address;
  if (!socket.fixedPort) releasePort(socket);
  socket.local = { address, port: socket.fixedPort ? socket.local.port : 0 };
  socket.remote = socket.unconnectedAddress = undefined;
  socket.reached.names = [];
}

/** Checks a send before its bytes are fetched. Returns a negated errno if it cannot be made. */
export function prepareSend(network: Network, socket: UdpSocket, sizeBytes: number, to?: Endpoint): Fanout | number {
  const destination = to ?? socket.remote;
  if (!ensurePort(network, socket)) return -EAGAIN;
  if (!destination) return -EDESTADDRREQ;
  if (destination.port === 0) return -EINVAL;
  const fanout = findFanout(network, socket, destination);
  if (typeof fanout === 'number') return fanout;
  if (sizeBytes > LARGEST_DATAGRAM_BYTES[familyOf(destination.address)]) return -EMSGSIZE;
  return takeError(socket) || (socket.writeShut ? -EPIPE : fanout);
}

export function sendDatagram(network: Network, sender: UdpSocket, fanout: Fanout, bytes: Uint8Array): void {
  const { destination, unicast, sourceAddress } = fanout;
  const source = { address: sourceAddress, port: sender.local.port };
  for (const host of fanout.hosts) {
    const datagram: Datagram = { owner: 'net', type: 'datagram', sender, host, source, destination, unicast, bytes };
    if (isNameServer(destination)) queryNameServer(network, datagram);
    else dispatchDatagram(network, sender.host, datagram);
  }
}

export function dropFirstDatagram(socket: UdpSocket): void {
  socket.chargedBytes -= socket.queue.shift()!.bytes.length + DATAGRAM_OVERHEAD_BYTES;
}

export function closeUdp(socket: UdpSocket): void {
  releasePort(socket);
  socket.remote = undefined;
}
