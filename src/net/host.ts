import type { NodeSpec } from '../spec/scenario.ts';
import { addressIn, sizeOf, type Subnet } from '../spec/subnet.ts';
import { nodeAddress } from './address.ts';
import type { Link } from './link.ts';
import type { Attempts } from './tcp/attempts.ts';
import type { TcpSocket } from './tcp/connection.ts';
import type { Listener } from './tcp/listener.ts';
import type { UdpSocket } from './udp.ts';
import type { UnixSocket } from './unix/socket.ts';

/** One node's network stack. */
export interface Host {
  node: number;
  name: string;
  subnet: Subnet;
  address: string;
  broadcast: string;
  up: boolean;
  /** No fault touches its traffic. That is for the observer's machine. */
  spared: boolean;
  /** A connection made before the latest outage is forgotten. */
  outages: number;
  /** Outgoing links by destination node, made on first use. */
  links: Map<number, Link>;
  ports: { tcp: Map<number, Set<TcpSocket>>; udp: Map<number, Set<UdpSocket>> };
  listeners: Map<number, Listener[]>;
  /** TIME_WAIT shows only in `bind`, so it is a time to compare with and needs no event. */
  timeWaits: Map<number, { untilNs: bigint; reusable: boolean }>;
  lastEphemeralPort: number | undefined;
  /** How many ports `bind` has chosen, and the latest of them. */
  choices: number;
  chosenPorts: number[];
  abstractNames: Map<string, UnixSocket>;
  attempts: Map<number, Attempts>;
  forwards: NonNullable<NodeSpec['forwards']>;
  /** How many segments of data its servers have received from other hosts. */
  requestsHeard: number;
  /** How long its calls have been held back in all. That is no pause of the program's. */
  laggedNs: bigint;
}

export function createHost(subnet: Subnet, node: number, name: string): Host {
  return {
    node,
    name,
    subnet,
    address: nodeAddress(subnet, node),
    broadcast: addressIn(subnet, sizeOf(subnet) - 1),
    up: false,
    spared: false,
    outages: 0,
    links: new Map(),
    ports: { tcp: new Map(), udp: new Map() },
    listeners: new Map(),
    timeWaits: new Map(),
    lastEphemeralPort: undefined,
    choices: 0,
    chosenPorts: [],
    abstractNames: new Map(),
    attempts: new Map(),
    forwards: [],
    requestsHeard: 0,
    laggedNs: 0n,
  };
}
