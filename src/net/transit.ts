// Decides whether and when one packet arrives. All of it is settled at the moment of sending.
import { draw } from '../timeline/draw.ts';
import { drawLatency } from '../timeline/latency.ts';
import { later } from '../timeline/time.ts';
import { faultFate, type Lane, packetKey } from './lane.ts';
import type { Link } from './link.ts';
import type { Network } from './network.ts';

const BURST_SEGMENTS = 16;
const BURST_GAP_NS = 25_000n;
const BATCH_INTERVAL_NS = 200_000n;

export type Drop = 'lost' | 'cut' | 'blackholed';

/** An arrival time, or why there is none. */
export type Passage = bigint | Drop;

export function markFired(network: Network, ids: readonly string[]): void {
  for (const id of ids) network.firedIds.add(id);
}

/** The delay that fault windows add to the link's own, or undefined if one of them drops the packet. */
function degrade(network: Network, link: Link, lane: Lane): bigint | undefined {
  let delayNs = 0n;
  for (const { id, loss = 0, latency, jitterNs, bandwidthBytesPerSecond } of link.degradations) {
    const draw = faultFate(network.timeline, lane, id);
    const lost = draw() < loss;
    if (lost || latency || jitterNs || bandwidthBytesPerSecond) network.firedIds.add(id);
    if (lost) return undefined;
    if (latency) delayNs += drawLatency(latency, draw);
    if (jitterNs) delayNs += drawLatency({ kind: 'uniform', lowNs: 0n, highNs: jitterNs }, draw);
  }
  return delayNs;
}

function depart(link: Link, nowNs: bigint, sizeBytes: number): bigint {
  if (link.bandwidthBytesPerSecond === Infinity || sizeBytes === 0) return nowNs;
  const sendingNs = BigInt(Math.ceil((sizeBytes * 1e9) / link.bandwidthBytesPerSecond));
  return (link.busyUntilNs = later(nowNs, link.busyUntilNs) + sendingNs);
}

/** Under load a network card delivers packets in batches. That also spares the running guest a crossing for each. */
function coalesce(link: Link, nowNs: bigint, arrivalNs: bigint): bigint {
  const gapNs = nowNs - link.lastSegmentNs;
  link.lastSegmentNs = nowNs;
  if (gapNs < BURST_GAP_NS) link.burstSegments++;
  else link.burstSegments = gapNs < BATCH_INTERVAL_NS ? link.burstSegments >> 1 : 0;
  return link.burstSegments < BURST_SEGMENTS
    ? arrivalNs
    : arrivalNs - (arrivalNs % BATCH_INTERVAL_NS) + BATCH_INTERVAL_NS;
}

export function travel(network: Network, link: Link, lane: Lane, sizeBytes: number): Passage {
  const { nowNs } = network.timeline;
  lane.sequence++;
  const key = packetKey(network.timeline, lane);
  if (link.cutBy.length > 0) {
    markFired(network, link.cutBy);
    return 'cut';
  }
  if (link.loss > 0 && draw(key, 1) < link.loss) {
    network.staticLosses++;
    return 'lost';
  }
  let delayNs = drawLatency(link.latency, () => draw(key, 0));
  if (link.degradations.length > 0) {
    const extraNs = degrade(network, link, lane);
    if (extraNs === undefined) return 'lost';
    delayNs += extraNs;
  }
  let arrivalNs = depart(link, nowNs, sizeBytes) + delayNs;
  if (lane !== link.datagrams && link.splitBy.length === 0) arrivalNs = coalesce(link, nowNs, arrivalNs);
  return link.direct ? (link.lastArrivalNs = later(arrivalNs, link.lastArrivalNs)) : arrivalNs;
}
