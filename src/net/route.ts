import { EINVAL, ENETUNREACH } from '../base/errno.ts';
import { type Endpoint, familyOf, formatEndpoint, isPrivateLoopback, isWildcard, LOOPBACK } from './address.ts';
import type { Host } from './host.ts';
import type { Network } from './network.ts';
import type { IpSocketBase } from './socket.ts';

export interface Route {
  host: Host;
  sourceAddress: string;
  destination: Endpoint;
}

/** The way from a socket to one destination, or a negated errno. */
export function findRoute(network: Network, socket: IpSocketBase, asked: Endpoint): Route | number {
  const bound = socket.local.address;
  const family = familyOf(asked.address);
  if (!speaks(socket, asked.address)) return -ENETUNREACH;

  const destination = isWildcard(asked.address) ? { address: LOOPBACK[family], port: asked.port } : asked;
  const named = network.hostsByAddress.get(destination.address);
  if (!named && !isPrivateLoopback(socket.host, destination.address)) {
    network.unreachable.push(formatEndpoint(destination));
    return -ENETUNREACH;
  }
  const host = named ?? socket.host;
  if (isWildcard(bound)) return { host, sourceAddress: named ? socket.host.address : LOOPBACK[family], destination };
  return host !== socket.host && isPrivateLoopback(socket.host, bound)
    ? -EINVAL
    : { host, sourceAddress: bound, destination };
}

/** Whether the socket, as it is bound, can exchange packets with addresses of that family. */
export function speaks(socket: IpSocketBase, address: string): boolean {
  const bound = socket.local.address;
  return familyOf(bound) === familyOf(address) || (bound === '::' && !socket.options.v6Only);
}
