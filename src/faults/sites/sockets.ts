// What a call on a socket is about: the service, the peer and the request in hand.
import type { Call } from '../../kernel/call.ts';
import type { Span } from '../../kernel/descriptors/buffers.ts';
import { socketPorts } from '../../kernel/sockets/index.ts';
import type { SocketDescription } from '../../kernel/sockets/protocol.ts';
import type { End, TcpSocket } from '../../net/tcp/connection.ts';
import type { UdpSocket } from '../../net/udp.ts';
import type { CallFamily } from '../../spec/scenario.ts';
import type { CallFacts } from '../families.ts';
import { createExchange, NO_REQUEST, noteRequest, SHAPED_BYTES, textShape } from './requests.ts';

/** The start of what a call is sending. */
export type Sent = (call: Call) => Span[];

export const LOCAL_SOCKET = '(a local socket)';
const BINARY_DATAGRAM = '(a datagram)';

function startOf(call: Call, sent: Sent): string {
  let start = '';
  for (const { address, length } of sent(call)) {
    if (start.length === SHAPED_BYTES) break;
    start += call.load(address, Math.min(length, SHAPED_BYTES - start.length)).toString('latin1');
  }
  return start;
}

function onConnection(call: Call, socket: TcpSocket, end: End, sent: Sent | undefined): Partial<CallFacts> {
  const exchange = (end.connection.exchange ??= createExchange());
  const isClient = end.connection.client === socket;
  const start = sent && isClient ? startOf(call, sent) : '';
  if (start !== '') noteRequest(exchange, start);
  else if (sent && !isClient) exchange.awaitsReply = false;
  const { node } = end.remoteHost;
  return {
    service: isClient ? end.remote.port : socket.local.port,
    peer: call.world.nodes[node] && node,
    role: isClient ? 'client' : 'server',
    request: exchange.request,
  };
}

function datagramShape(call: Call, socket: UdpSocket, sent: Sent | undefined): string {
  const waiting = socket.queue[0]?.bytes.subarray(0, SHAPED_BYTES);
  const start = sent ? startOf(call, sent) : waiting && Buffer.from(waiting).toString('latin1');
  return start === undefined ? NO_REQUEST : (textShape(start) ?? BINARY_DATAGRAM);
}

/** For a call that sends, this also notes the request, which later calls at both ends are named for. */
export function socketFacts(call: Call, description: SocketDescription, family: CallFamily, sent?: Sent): CallFacts {
  const { socket } = description;
  const ports = socketPorts(description);
  const facts = { family, socket, ports, service: ports?.at(-1) };
  if (family === 'connect' || family === 'accept') return facts;
  if (socket.protocol === 'tcp') {
    return socket.end ? { ...facts, ...onConnection(call, socket, socket.end, sent) } : facts;
  }
  if (socket.protocol !== 'udp') return { ...facts, request: LOCAL_SOCKET };
  return family === 'close' ? facts : { ...facts, request: datagramShape(call, socket, sent) };
}
