// Binding TCP and UDP sockets to ports.
import { EADDRINUSE, EADDRNOTAVAIL, EINVAL } from '../base/errno.ts';
import { drawsOf, keyOf, subkey } from '../timeline/draw.ts';
import { drawInteger, drawOne, fate } from '../timeline/fate.ts';
import { type Endpoint, familyOf, isBroadcast, isMulticast, isPrivateLoopback, isWildcard } from './address.ts';
import type { Network } from './network.ts';
import { speaks } from './route.ts';
import type { IpSocketBase } from './socket.ts';
import type { TcpSocket } from './tcp/connection.ts';
import type { UdpSocket } from './udp.ts';

export type IpSocket = TcpSocket | UdpSocket;

export const FIRST_EPHEMERAL_PORT = 32_768;
export const EPHEMERAL_PORTS = 28_232;
const REPEAT = keyOf('repeated port');
const REPEAT_SHARES = [0, 0, 0.02, 0.1];
const CHOSEN_PORTS_KEPT = 16;

export function remoteOf(socket: IpSocket): Endpoint | undefined {
  return socket.protocol === 'tcp' ? socket.end?.remote : socket.remote;
}

function portsOf(socket: IpSocket): Map<number, Set<IpSocket>> {
  return socket.host.ports[socket.protocol];
}

/** Whether packets for that address are the socket's to receive. */
export function covers(socket: IpSocketBase, address: string): boolean {
  return socket.local.address === address || (isWildcard(socket.local.address) && speaks(socket, address));
}

/** Linux's choice among the sockets on a port: the most specific address, and the source decides among equals. */
export function chooseReceiver<Item>(
  items: readonly Item[],
  socketOf: (item: Item) => IpSocketBase,
  source: Endpoint,
): Item | undefined {
  if (items.length < 2) return items[0];
  const rank = (item: Item) => (isWildcard(socketOf(item).local.address) ? socketOf(item).family : 0);
  const bestRank = Math.min(...items.map(rank));
  const best = items.filter((item) => rank(item) === bestRank);
  return socketOf(best[0]!).options.reusePort ? best[source.port % best.length] : best.at(-1);
}

function conflicts(socket: IpSocket, other: IpSocket): boolean {
  if (other === socket || (socket.options.reusePort && other.options.reusePort)) return false;
  const listening = other.protocol === 'tcp' && other.listener !== undefined;
  if (socket.options.reuseAddress && other.options.reuseAddress && !listening) return false;
  return covers(socket, other.local.address) || covers(other, socket.local.address);
}

export function isPortContested(socket: IpSocket): boolean {
  for (const other of portsOf(socket).get(socket.local.port) ?? []) if (conflicts(socket, other)) return true;
  return false;
}

function isInTimeWait(network: Network, socket: IpSocket): boolean {
  const wait = socket.protocol === 'tcp' ? socket.host.timeWaits.get(socket.local.port) : undefined;
  if (!wait || wait.untilNs <= network.timeline.nowNs) return false;
  return !(wait.reusable && (socket.options.reuseAddress || socket.options.reusePort));
}

function nextEphemeralPort(network: Network, socket: IpSocket): number | undefined {
  const { host } = socket;
  host.lastEphemeralPort ??=
    FIRST_EPHEMERAL_PORT + drawInteger(fate(network.timeline.seed, `ports:${host.node}`), EPHEMERAL_PORTS);
  for (let tried = 0; tried < EPHEMERAL_PORTS; tried++) {
    const port: number = FIRST_EPHEMERAL_PORT + ((host.lastEphemeralPort - FIRST_EPHEMERAL_PORT + 1) % EPHEMERAL_PORTS);
    host.lastEphemeralPort = port;
    if (!portsOf(socket).has(port)) return port;
  }
  return undefined;
}

/** `bind` draws its port, so it can give one that it has just given. A seed makes that as common as a busy host does. */
function drawRepeatedPort({ timeline }: Network, socket: IpSocket): number | undefined {
  const { host } = socket;
  const seeded = subkey(timeline.seedKey, REPEAT + host.node);
  const draw = drawsOf(subkey(seeded, ++host.choices));
  if (draw() >= drawOne(drawsOf(seeded), REPEAT_SHARES)) return undefined;
  const free = host.chosenPorts.filter(
    (port) => !portsOf(socket).has(port) && (host.timeWaits.get(port)?.untilNs ?? 0n) <= timeline.nowNs,
  );
  return free.length > 0 ? drawOne(draw, free) : undefined;
}

function choosePort(network: Network, socket: IpSocket): boolean {
  const { chosenPorts } = socket.host;
  const port = drawRepeatedPort(network, socket) ?? nextEphemeralPort(network, socket);
  if (port === undefined) return false;
  socket.local = { address: socket.local.address, port };
  if (chosenPorts.push(port) > CHOSEN_PORTS_KEPT) chosenPorts.shift();
  return true;
}

export function holdPort(socket: IpSocket): void {
  const ports = portsOf(socket);
  const holders = ports.get(socket.local.port);
  if (holders) holders.add(socket);
  else ports.set(socket.local.port, new Set([socket]));
}

export function releasePort(socket: IpSocket): void {
  const ports = portsOf(socket);
  const holders = ports.get(socket.local.port);
  if (holders?.delete(socket) && holders.size === 0) ports.delete(socket.local.port);
}

/** Gives the socket an ephemeral port unless it has one. False means that none is free. */
export function ensurePort(network: Network, socket: IpSocket): boolean {
  if (socket.local.port !== 0) return true;
  const port = nextEphemeralPort(network, socket);
  if (port === undefined) return false;
  socket.local = { address: socket.local.address, port };
  holdPort(socket);
  return true;
}

function mayBindTo(socket: IpSocket, address: string): boolean {
  if (socket.options.freeBind) return true;
  if (isWildcard(address) || isPrivateLoopback(socket.host, address) || address === socket.host.address) return true;
  return socket.protocol === 'udp' && (isMulticast(address) || isBroadcast(socket.host, address));
}

export function bind(network: Network, socket: IpSocket, endpoint: Endpoint): number {
  const unbound = socket.local;
  if (!mayBindTo(socket, endpoint.address)) return -EADDRNOTAVAIL;
  if (unbound.port !== 0 || (socket.options.v6Only && familyOf(endpoint.address) === 4)) return -EINVAL;
  socket.local = endpoint;
  const taken =
    endpoint.port === 0 ? !choosePort(network, socket) : isPortContested(socket) || isInTimeWait(network, socket);
  if (taken) {
    socket.local = unbound;
    return -EADDRINUSE;
  }
  socket.fixedPort = endpoint.port !== 0;
  holdPort(socket);
  return 0;
}
