// Drives the network model without any guest.
import { peekBytes } from '../../src/base/byte-queue.ts';
import { runNetEvent } from '../../src/net/events.ts';
import { applyNetworkAction } from '../../src/net/faults.ts';
import { createNetwork, setNodeUp } from '../../src/net/network.ts';
import { bind } from '../../src/net/ports.ts';
import { createTcpSocket } from '../../src/net/tcp/connection.ts';
import { connect } from '../../src/net/tcp/handshake.ts';
import { accept, listen } from '../../src/net/tcp/listener.ts';
import { consume } from '../../src/net/tcp/receive.ts';
import { sendRoom, write } from '../../src/net/tcp/send.ts';
import { createUdpSocket, dropFirstDatagram, prepareSend, sendDatagram } from '../../src/net/udp.ts';
import { MILLISECOND, NEVER } from '../../src/timeline/time.ts';
import { createTimeline, nextEventNs, takeNextEvent } from '../../src/timeline/timeline.ts';

export const PORT = 5000;
export const SECOND_NODE = '10.10.0.2';
export const ONE_MS_LINKS = { latency: { kind: 'fixed', delayNs: MILLISECOND } };

/** Nodes a, b and c, all up. */
export function startNetwork(spec = {}, seed = 1n) {
  const nodes = ['a', 'b', 'c'].map((name) => ({ name }));
  const scenario = { nodes, hosts: { 'api.internal': [1, 2] }, network: { loopback: false, ...spec } };
  const network = createNetwork(scenario, createTimeline(seed));
  nodes.forEach((_, node) => setNodeUp(network, node, true));
  return network;
}

/** Runs events for that long, or until none is left, and returns how many there were. */
export function run(network, forNs = NEVER, afterEach = () => {}) {
  const { timeline } = network;
  const untilNs = forNs === NEVER ? NEVER - 1n : timeline.nowNs + forNs;
  let events = 0;
  for (; nextEventNs(timeline) <= untilNs; events++) {
    runNetEvent(network, takeNextEvent(timeline));
    afterEach();
  }
  if (forNs !== NEVER) timeline.nowNs = untilNs;
  return events;
}

export function links(...pairs) {
  return { spec: '', pairs };
}

export function partition(network, ...pairs) {
  applyNetworkAction(network, 'cut', { type: 'activate_partition', links: links(...pairs) });
}

export function tcpSocket(network, node, options = {}, family = 4) {
  const socket = createTcpSocket(network.hosts[node], family);
  Object.assign(socket.options, options);
  return socket;
}

export function serve(network, { node = 1, address = '0.0.0.0', backlog = 511, options = {} } = {}) {
  const socket = tcpSocket(network, node, options, address.includes(':') ? 6 : 4);
  bind(network, socket, { address, port: PORT });
  listen(network, socket, backlog);
  return socket;
}

export function call(network, { node = 0, address = SECOND_NODE, options = {} } = {}) {
  const socket = tcpSocket(network, node, options, address.includes(':') ? 6 : 4);
  connect(network, socket, { address, port: PORT });
  return socket;
}

/** An open connection from node 0 to node 1. */
export function connectedPair(network, options = {}) {
  const listener = serve(network, { options });
  const client = call(network, { options });
  run(network);
  return { listener, client, server: accept(listener.listener) };
}

/** Writes what fits, and returns how much that was. */
export function send(network, { end }, data) {
  const bytes = Buffer.from(data).subarray(0, sendRoom(end));
  if (bytes.length > 0) write(network, end, bytes);
  return bytes.length;
}

export function receive(network, { end }, limitBytes = Infinity) {
  const parts = [];
  const countBytes = peekBytes(end.inbox, limitBytes, (bytes) => parts.push(bytes));
  if (countBytes > 0) consume(network, end, countBytes);
  return Buffer.concat(parts);
}

export function udpSocket(network, node, port = 0, options = {}) {
  const socket = createUdpSocket(network.hosts[node], 4);
  Object.assign(socket.options, options);
  bind(network, socket, { address: '0.0.0.0', port });
  return socket;
}

/** Returns 0 or a negated errno. */
export function sendTo(network, socket, data, address = SECOND_NODE, port = PORT) {
  const bytes = Buffer.from(data);
  const fanout = prepareSend(network, socket, bytes.length, { address, port });
  if (typeof fanout === 'number') return fanout;
  sendDatagram(network, socket, fanout, bytes);
  return 0;
}

export function drain(socket, encoding = 'utf8') {
  const texts = socket.queue.map(({ bytes }) => Buffer.from(bytes).toString(encoding));
  while (socket.queue.length > 0) dropFirstDatagram(socket);
  return texts;
}
