import type { NetworkSpec, Scenario } from '../spec/scenario.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { subnetOf } from './address.ts';
import { createNames, type Names } from './dns.ts';
import type { StandingFault } from './faults.ts';
import { createHost, type Host } from './host.ts';
import { createOutsideLink, type Link } from './link.ts';
import { createServices, type Service } from './services.ts';
import type { Packet } from './tap.ts';
import type { End } from './tcp/connection.ts';
import { armKeepAlives } from './tcp/keep-alive.ts';

/** The id under which the scenario's own `network.partitions` stands and fires. */
export const INITIAL_PARTITION_ID = 'network.partitions';

export interface Network {
  timeline: Timeline;
  spec: NetworkSpec;
  hosts: Host[];
  hostsByAddress: Map<string, Host>;
  services: Service[];
  names: Names;
  /** Carries the broker's own connections. */
  outsideLink: Link;
  /** The ends of live TCP connections that a guest still holds or has yet to accept. */
  ends: Set<End>;
  faults: Map<string, StandingFault>;
  /** The faults that have touched traffic. */
  firedIds: Set<string>;
  /** How many packets the scenario's own `loss` has dropped. */
  staticLosses: number;
  /** Goes up whenever a socket starts or stops listening. */
  listenersChanged: number;
  /** Destinations outside the world that guests asked for, until the kernel has told the user. */
  unreachable: string[];
  /** Those that it has told of. */
  missed: Set<string>;
  /** While this is an array, every packet is added to it. */
  packets: Packet[] | undefined;
}

export interface ListenerSummary {
  node: number;
  port: number;
  /** Whether the guest chose the port. */
  fixedPort: boolean;
  guestConnections: number;
}

export function createNetwork(scenario: Scenario, timeline: Timeline): Network {
  const subnet = subnetOf(scenario.network);
  const hosts = scenario.nodes.map(({ name, forwards = [] }, index) => ({
    ...createHost(subnet, index, name),
    forwards,
  }));
  const links = scenario.network.partition;
  return {
    timeline,
    spec: scenario.network,
    hosts,
    hostsByAddress: new Map(hosts.map((host) => [host.address, host])),
    services: createServices(subnet, scenario.allow),
    names: createNames(scenario),
    outsideLink: createOutsideLink(),
    ends: new Set(),
    faults: new Map(links && [[INITIAL_PARTITION_ID, { type: 'activate_partition', links }]]),
    firedIds: new Set(),
    staticLosses: 0,
    listenersChanged: 0,
    unreachable: [],
    missed: new Set(),
    packets: undefined,
  };
}

/** A node that is down answers nothing. One that comes back knows none of its earlier connections. */
export function setNodeUp(network: Network, node: number, up: boolean): void {
  const host = network.hosts[node]!;
  if (host.up === up) return;
  host.up = up;
  if (up) return;
  host.outages++;
  host.timeWaits.clear();
  armKeepAlives(network);
}

export function isListening(network: Network, node: number, port: number): boolean {
  return network.hosts[node]!.listeners.has(port);
}

/** One entry for each listening TCP port, however many sockets share it. */
export function listeners(network: Network): ListenerSummary[] {
  return network.hosts.flatMap((host) =>
    [...host.listeners].map(([port, sharing]) => ({
      node: host.node,
      port,
      fixedPort: sharing.some((listener) => listener.socket.fixedPort),
      guestConnections: sharing.reduce((sum, listener) => sum + listener.guestConnections, 0),
    })),
  );
}
