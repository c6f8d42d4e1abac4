// Puts TCP packets on the timeline.
import { NO_BYTES } from '../../base/bytes.ts';
import { later } from '../../timeline/time.ts';
import { addEvent } from '../../timeline/timeline.ts';
import type { Network } from '../network.ts';
import { ACK, describePassage, FIN, RST, SYN } from '../tap.ts';
import { type Passage, travel } from '../transit.ts';
import type { End, Path } from './connection.ts';
import { splitSegment } from './split.ts';

export interface Segment {
  owner: 'net';
  /** A `keep-alive-probe` is a segment that is not retransmitted. */
  type: 'segment' | 'keep-alive-probe';
  sender: End;
  bytes: Uint8Array;
  fin: boolean;
}

// Replies travel towards `end`, since the other end may not exist. The rest travel away from it.
const CONTROLS = {
  syn: { reply: false, flags: SYN },
  abort: { reply: false, flags: RST | ACK },
  'syn-ack': { reply: true, flags: SYN | ACK },
  reset: { reply: true, flags: RST | ACK },
  window: { reply: true, flags: ACK },
};

export interface Control {
  owner: 'net';
  type: keyof typeof CONTROLS;
  end: End;
}

function pass(network: Network, end: End, path: Path, sizeBytes: number): Passage {
  const { blackholedBy } = end.connection;
  if (blackholedBy !== undefined) {
    path.lane.sequence++;
    network.firedIds.add(blackholedBy);
    return 'blackholed';
  }
  return travel(network, path.link, path.lane, sizeBytes);
}

function keepOrder(path: Path, arrivalNs: bigint): bigint {
  return (path.lastArrivalNs = later(arrivalNs, path.lastArrivalNs));
}

function tap(network: Network, end: End, path: Path, passage: Passage, flags: number, bytes: Uint8Array): void {
  if (!network.packets) return;
  const { local } = end.socket;
  const [source, destination, sender] = path === end.out ? [local, end.remote, end] : [end.remote, local, end.peer];
  const sent = sender ? sender.sentBytes + Number(sender.finSent) : 0;
  const received = sender ? sender.receivedBytes + Number(sender.finReceived) : 0;
  const near = end.socket.host.node;
  const far = end.remoteHost.node;
  network.packets.push({
    protocol: 'tcp',
    fromNode: path === end.out ? near : far,
    toNode: path === end.out ? far : near,
    source,
    destination,
    sentNs: network.timeline.nowNs,
    ...describePassage(passage),
    flags,
    sequence: flags & SYN ? 0 : 1 + sent,
    acknowledged: flags & ACK ? 1 + received : 0,
    bytes,
  });
}

/** Returns whether the packet will arrive. */
export function sendControl(network: Network, end: End, type: Control['type']): boolean {
  const { reply, flags } = CONTROLS[type];
  const path = reply ? end.back : end.out;
  let passage = pass(network, end, path, 0);
  if (typeof passage === 'bigint') {
    passage = keepOrder(path, passage);
    addEvent(network.timeline, passage, { owner: 'net', type, end });
  }
  tap(network, end, path, passage, flags, NO_BYTES);
  return typeof passage === 'bigint';
}

/** Records the answer to a SYN on a direct link, where it takes no time and so is no event. */
export function tapHandshake(network: Network, client: End, answer: 'syn-ack' | 'reset'): void {
  const { nowNs } = network.timeline;
  tap(network, client, client.back, nowNs, CONTROLS[answer].flags, NO_BYTES);
  if (answer === 'syn-ack') tap(network, client, client.out, nowNs, ACK, NO_BYTES);
}

function launch(network: Network, segment: Segment, arrivalNs: bigint): void {
  const { sender, bytes, fin } = segment;
  const atNs = keepOrder(sender.out, arrivalNs);
  addEvent(network.timeline, atNs, segment);
  tap(network, sender, sender.out, atNs, fin ? FIN | ACK : ACK, bytes);
  sender.sentBytes += bytes.length;
  sender.finSent ||= fin;
}

/** Returns whether the segment will arrive. */
export function sendSegment(
  network: Network,
  sender: End,
  bytes: Uint8Array,
  fin = false,
  type: Segment['type'] = 'segment',
): boolean {
  const path = sender.out;
  const passage = pass(network, sender, path, bytes.length);
  if (typeof passage !== 'bigint') {
    tap(network, sender, path, passage, fin ? FIN | ACK : ACK, bytes);
    return false;
  }
  if (path.link.splitBy.length === 0 || bytes.length === 0) {
    launch(network, { owner: 'net', type, sender, bytes, fin }, passage);
    return true;
  }
  for (const piece of splitSegment(network, path, bytes, passage)) {
    launch(network, { owner: 'net', type, sender, bytes: piece.bytes, fin }, piece.arrivalNs);
  }
  return true;
}
