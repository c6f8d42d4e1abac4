// Real services that guests may reach. Each is a host of its own in the network, so that faults apply on the way to
// it, and the broker holds its listening socket.
import { formatHostPort, type HostPort } from '../spec/host-port.ts';
import { addressIn, servicesOffset, type Subnet } from '../spec/subnet.ts';
import { ANY, type Endpoint, familyOf, isPrivateLoopback, isWildcard, LOOPBACK } from './address.ts';
import { createHost, type Host } from './host.ts';
import { serviceIndex } from './link.ts';
import type { Network } from './network.ts';
import { type Route, speaks } from './route.ts';
import { createTcpSocket, type TcpSocket } from './tcp/connection.ts';
import { LARGEST_BACKLOG, type Listener } from './tcp/listener.ts';

export interface Service {
  host: Host;
  /** Where guests find it. */
  addresses: string[];
  listener: Listener;
}

const isAddress = (host: string) => /^[\d.]+$|:/.test(host);

/** The names that the name server must know, each with an address that stands in for the real one. */
export function serviceNames(subnet: Subnet, allowed: HostPort[] = []): Map<string, string> {
  const names = new Set(allowed.map(({ host }) => host).filter((host) => !isAddress(host) && host !== 'localhost'));
  return new Map([...names].map((name, index) => [name, addressIn(subnet, servicesOffset(subnet) + index + 1)]));
}

export function createServices(subnet: Subnet, allowed: HostPort[] = []): Service[] {
  const names = serviceNames(subnet, allowed);
  return allowed.map((target, index) => {
    const host = { ...createHost(subnet, serviceIndex(index), formatHostPort(target)), up: true };
    const socket = createTcpSocket(host, 6);
    socket.local = { address: ANY[6], port: target.port };
    socket.listener = { socket, backlog: LARGEST_BACKLOG, queue: [], lastAccepted: undefined, guestConnections: 0 };
    host.listeners.set(target.port, [socket.listener]);
    const addresses = target.host === 'localhost' ? Object.values(LOOPBACK) : [names.get(target.host) ?? target.host];
    return { host, addresses, listener: socket.listener };
  });
}

/** A guest that listens on the same loopback port comes first. */
export function findServiceRoute(network: Network, socket: TcpSocket, destination: Endpoint): Route | undefined {
  const { address, port } = destination;
  const service = network.services.find(
    ({ host, addresses }) => host.listeners.has(port) && addresses.includes(address),
  );
  if (!service || !speaks(socket, address)) return undefined;
  const isLoopback = isPrivateLoopback(socket.host, address);
  if (isLoopback && socket.host.listeners.has(port)) return undefined;
  const family = familyOf(address);
  const usual = isLoopback || family === 6 ? LOOPBACK[family] : socket.host.address;
  const sourceAddress = isWildcard(socket.local.address) ? usual : socket.local.address;
  return { host: service.host, sourceAddress, destination };
}
