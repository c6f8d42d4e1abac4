// One direction between two nodes, or a node's loopback, with the faults that now stand on it.
import type { LinkQuality } from '../spec/scenario.ts';
import type { Latency } from '../timeline/latency.ts';
import { MICROSECOND } from '../timeline/time.ts';
import type { Host } from './host.ts';
import { createLane, type Lane } from './lane.ts';
import type { Network } from './network.ts';

/** Stands for the broker where a node's index is expected. */
export const OUTSIDE = -1;
/** The real services that guests may reach count down from there. The sum is its own inverse. */
export const serviceIndex = (node: number) => OUTSIDE - 1 - node;
export const isService = (node: number) => node < OUTSIDE;
export const LOOPBACK_DELAY_NS = 20n * MICROSECOND;

const LOOPBACK_LATENCY: Latency = { kind: 'uniform', lowNs: 15n * MICROSECOND, highNs: 25n * MICROSECOND };
const NODE_LATENCY: Latency = { kind: 'uniform', lowNs: 150n * MICROSECOND, highNs: 250n * MICROSECOND };

export interface Degradation extends LinkQuality {
  id: string;
  jitterNs?: bigint;
}

export interface Link {
  from: number;
  to: number;
  /** Whether faults and the scenario's `network` apply to it. */
  exposed: boolean;
  latency: Latency;
  loss: number;
  /** The lowest limit in force, or Infinity. */
  bandwidthBytesPerSecond: number;
  /** The ids of the faults that let nothing through. */
  cutBy: string[];
  splitBy: string[];
  degradations: Degradation[];
  /** A loopback that nothing slows. As on Linux, it keeps all packets in order and a handshake is one step. */
  direct: boolean;
  /** When the packets that wait for bandwidth will all have left. */
  busyUntilNs: bigint;
  lastArrivalNs: bigint;
  /** When it last took a TCP segment, and how many have followed each other closely. */
  lastSegmentNs: bigint;
  burstSegments: number;
  /** How many TCP connections were opened this way, which keys the fates of the next. */
  connections: number;
  datagrams: Lane;
}

function createLink(from: number, to: number, latency: Latency): Link {
  return {
    from,
    to,
    exposed: false,
    latency,
    loss: 0,
    bandwidthBytesPerSecond: Infinity,
    cutBy: [],
    splitBy: [],
    degradations: [],
    direct: from === to,
    busyUntilNs: 0n,
    lastArrivalNs: 0n,
    lastSegmentNs: 0n,
    burstSegments: 0,
    connections: 0,
    datagrams: createLane(`udp:${from}>${to}`),
  };
}

export function createOutsideLink(): Link {
  return createLink(OUTSIDE, OUTSIDE, { kind: 'fixed', delayNs: LOOPBACK_DELAY_NS });
}

export function linkBetween(network: Network, from: Host, to: Host): Link {
  let link = from.links.get(to.node);
  if (link) return link;
  link = createLink(from.node, to.node, from === to ? LOOPBACK_LATENCY : NODE_LATENCY);
  from.links.set(to.node, link);
  if ((from !== to || network.spec.loopback) && !from.spared && !to.spared) {
    link.exposed = true;
    link.latency = network.spec.latency ?? link.latency;
    link.loss = network.spec.loss ?? 0;
    refreshLink(network, link);
  }
  return link;
}

/** Works out what the standing faults mean for this link, so that no packet has to. */
export function refreshLink(network: Network, link: Link): void {
  if (!link.exposed) return;
  const { spec } = network;
  link.cutBy = [];
  link.splitBy = [];
  link.degradations = [];
  // No spec can name a real service, so the way to one shares the faults of its node's way to itself.
  const source = isService(link.from) ? link.to : link.from;
  const target = isService(link.to) ? link.from : link.to;
  for (const [id, fault] of network.faults) {
    if (fault.type === 'dns') continue;
    if (fault.links && !fault.links.pairs.some(([from, to]) => from === source && to === target)) continue;
    if (fault.type === 'split') link.splitBy.push(id);
    else if (fault.type === 'activate_partition' || fault.loss === 1) link.cutBy.push(id);
    else link.degradations.push({ ...fault, id });
  }
  const limits = [spec, ...link.degradations].map((quality) => quality.bandwidthBytesPerSecond ?? Infinity);
  link.bandwidthBytesPerSecond = Math.min(...limits);
  const slowed = spec.latency || link.bandwidthBytesPerSecond < Infinity || link.degradations.length > 0;
  link.direct = link.from === link.to && !slowed && link.loss === 0;
}

export function isDead(link: Link): boolean {
  return link.cutBy.length > 0 || link.loss === 1;
}
