// The name server that every node finds on its own loopback. Only the `dns` fault touches it.
import {
  type Answer,
  AUTHORITATIVE_ANSWER,
  decode,
  encode,
  type Packet,
  type Question,
  RECURSION_AVAILABLE,
  RECURSION_DESIRED,
} from 'dns-packet';
import type { Scenario } from '../spec/scenario.ts';
import type { Action } from '../world.ts';
import { type Endpoint, familyOf, LOOPBACK, nodeAddress, subnetOf } from './address.ts';
import { type Datagram, launchDatagram } from './datagram.ts';
import { LOOPBACK_DELAY_NS } from './link.ts';
import type { Network } from './network.ts';
import { serviceNames } from './services.ts';

export const NAME_SERVER: Endpoint = { address: '127.0.0.53', port: 53 };
const RESPONSE_CODES = { ok: 0, servfail: 2, nxdomain: 3 };
// Resolvers cache for less than this or not at all, so a fault window is felt soon.
const TTL_SECONDS = 1;

/** Records by lower-case name. */
export type Names = Map<string, Answer[]>;

export function createNames(scenario: Scenario): Names {
  const { nodes, hosts, allow } = scenario;
  const subnet = subnetOf(scenario.network);
  const names: Names = new Map();
  const add = (type: 'A' | 'AAAA' | 'PTR', name: string, data: string) => {
    const key = name.toLowerCase();
    names.set(key, [...(names.get(key) ?? []), { type, name, data, ttl: TTL_SECONDS }]);
  };
  const addHost = (name: string, address: string) => {
    if (familyOf(address) === 6) return add('AAAA', name, address);
    add('A', name, address);
    add('PTR', `${address.split('.').reverse().join('.')}.in-addr.arpa`, name);
  };
  for (const address of Object.values(LOOPBACK)) addHost('localhost', address);
  nodes.forEach(({ name }, index) => addHost(name, nodeAddress(subnet, index)));
  for (const [name, indexes] of Object.entries(hosts)) {
    for (const index of indexes) add('A', name, nodeAddress(subnet, index));
  }
  for (const [name, address] of serviceNames(subnet, allow)) addHost(name, address);
  return names;
}

export function isNameServer({ address, port }: Endpoint): boolean {
  return port === NAME_SERVER.port && address === NAME_SERVER.address;
}

function parseQuery(bytes: Uint8Array): Packet | undefined {
  try {
    const packet = decode(Buffer.from(bytes));
    return packet.type === 'query' ? packet : undefined;
  } catch {
    return undefined;
  }
}

function lookUp(network: Network, { name, type }: Question): Answer[] | undefined {
  const records = network.names.get(name.toLowerCase());
  if (!records && type !== 'PTR') network.unreachable.push(name.toLowerCase());
  // Resolvers that vary the case of a name expect it back as they wrote it.
  return records?.filter((record) => record.type === type || String(type) === 'ANY').map((each) => ({ ...each, name }));
}

export function queryNameServer(network: Network, { host, source, bytes }: Datagram): void {
  const query = parseQuery(bytes);
  const question = query?.questions?.[0];
  if (!question) return;

  let delayNs = 2n * LOOPBACK_DELAY_NS;
  let failure: Action<'dns'>['failure'];
  for (const [id, fault] of network.faults) {
    if (fault.type !== 'dns' || host.spared || (fault.node ?? host.node) !== host.node) continue;
    network.firedIds.add(id);
    delayNs += fault.delayNs ?? 0n;
    failure ??= fault.failure;
  }
  if (failure === 'timeout') return;

  const answers = failure ? undefined : lookUp(network, question);
  const code = RESPONSE_CODES[failure ?? (answers ? 'ok' : 'nxdomain')];
  const flags = AUTHORITATIVE_ANSWER | RECURSION_AVAILABLE | ((query.flags ?? 0) & RECURSION_DESIRED) | code;
  const reply: Datagram = {
    owner: 'net',
    type: 'datagram',
    sender: undefined,
    host,
    source: NAME_SERVER,
    destination: source,
    unicast: true,
    bytes: encode({ type: 'response', id: query.id, flags, questions: [question], answers }),
  };
  launchDatagram(network, host.node, reply, network.timeline.nowNs + delayNs);
}
