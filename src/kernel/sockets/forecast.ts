// What the shim may assume of an unconnected IPv4 UDP socket, which is how heartbeats and gossip are sent.
import type { Endpoint } from '../../net/address.ts';
import { isNameServer } from '../../net/dns.ts';
import { linkBetween } from '../../net/link.ts';
import type { Network } from '../../net/network.ts';
import type { Fanout, UdpSocket } from '../../net/udp.ts';
import { shortestLatency } from '../../timeline/latency.ts';
import { earlier } from '../../timeline/time.ts';
import type { DatagramForecast } from '../../wire/wire.ts';
import { encodeEndpoint } from './names.ts';

const DESTINATION_LIMIT = 256;
const WAITING_LIMIT_BYTES = 1 << 17;
const NAME_CACHE_LIMIT = 4096;

const namesByAddress = new Map<string, bigint>();

function nameOf({ address, port }: Endpoint): bigint {
  let name = namesByAddress.get(address);
  if (name === undefined) {
    if (namesByAddress.size >= NAME_CACHE_LIMIT) namesByAddress.clear();
    namesByAddress.set(address, (name = encodeEndpoint({ address, port: 0 }, 4).readBigInt64LE()));
  }
  return name | BigInt((port >> 8) * 2 ** 16 + (port & 0xff) * 2 ** 24);
}

/** Routes do not change, so a send to this name will succeed again. */
export function noteReached(network: Network, socket: UdpSocket, name: Buffer, fanout: Fanout): void {
  const { reached } = socket;
  if (socket.family !== 4 || !fanout.unicast || reached.names.length >= DESTINATION_LIMIT) return;
  const word = name.readBigInt64LE();
  if (reached.names.includes(word) || isNameServer(fanout.destination)) return;
  reached.names.push(word);
  const { latency } = linkBetween(network, socket.host, fanout.hosts[0]!);
  reached.soonestNs = earlier(reached.soonestNs, shortestLatency(latency));
}

export function forecastDatagrams(socket: UdpSocket): DatagramForecast | undefined {
  const ordinary = socket.family === 4 && !socket.remote && !socket.error && !socket.readShut && !socket.writeShut;
  if (!ordinary || socket.chargedBytes > WAITING_LIMIT_BYTES) return undefined;
  return {
    destinations: socket.reached.names,
    waiting: socket.queue.map(({ source, bytes }) => ({ name: nameOf(source), bytes })),
    unseenForNs: socket.reached.soonestNs,
  };
}
