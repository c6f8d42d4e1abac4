// TCP's state. The two ends refer to each other directly, so no packet needs a look-up.
import { type ByteQueue, createByteQueue } from '../../base/byte-queue.ts';
import { ANY, type Endpoint, type IpFamily } from '../address.ts';
import type { Host } from '../host.ts';
import { createLane, type Lane } from '../lane.ts';
import { isDead, type Link, OUTSIDE } from '../link.ts';
import { createSocketBase, type IpSocketBase } from '../socket.ts';
import type { Attempts } from './attempts.ts';
import type { Listener } from './listener.ts';
import type { Segment } from './packets.ts';

// What Linux reports for a connection on loopback.
const SEND_BUFFER_BYTES = 2_626_560;
export const RECEIVE_BUFFER_BYTES = 131_072;

export interface TcpSocket extends IpSocketBase {
  protocol: 'tcp';
  listener: Listener | undefined;
  end: End | undefined;
}

/** What the client last asked. The model leaves it alone: it is for naming the calls on the connection. */
export interface Exchange {
  request: string;
  /** Its protocol marks where requests start, so other bytes belong to the one in hand. */
  isFramed: boolean;
  /** How often the client has spoken after the server. */
  turns: number;
  awaitsReply: boolean;
}

export interface Connection {
  client: TcpSocket;
  exchange: Exchange | undefined;
  attempts: Attempts;
  /** When the client last wrote, and when the server's data last reached it. */
  askedNs: bigint;
  answeredNs: bigint;
  /** Nothing has come of the client's last attempt: its connect, or its first write after a reply. */
  isPending: boolean;
  /** The fault that swallows all its packets. */
  blackholedBy: string | undefined;
  /** Something in the middle has ended it, and answers what still comes with RST. */
  severed: boolean;
  /** The server has turned a segment away, so a later one must not open the stream with a gap. */
  disowned: boolean;
  /** What the client has sent while the listener's queue was full. It stands for their retransmission. */
  deferred: Segment[];
}

/** One direction of a connection. Its packets never overtake each other, which stands for reassembly. */
export interface Path {
  link: Link;
  lane: Lane;
  lastArrivalNs: bigint;
}

export interface End {
  socket: TcpSocket;
  connection: Connection;
  /** The server's end exists only once the handshake is complete. */
  peer: End | undefined;
  remote: Endpoint;
  remoteHost: Host;
  out: Path;
  back: Path;
  state: 'connecting' | 'open' | 'closed';
  /** Whether `connect` or `accept` has told the guest that it is open. */
  announced: boolean;
  /** The guest has closed it, and it lives on to deliver what was written. */
  orphan: boolean;
  /** Its host's count of outages when it was made. */
  outages: number;

  inbox: ByteQueue;
  receivedBytes: number;
  finReceived: boolean;
  readShut: boolean;
  lastHeardNs: bigint;

  unsent: ByteQueue;
  sentBytes: number;
  /** Written, and not yet read by the peer. */
  outstandingBytes: number;
  /** Sent, but the acknowledgement could not come back. */
  unacknowledgedBytes: number;
  writeShut: boolean;
  finSent: boolean;
  /** A writer that has filled the buffers gets no room until a window update has arrived. */
  window: 'open' | 'full' | 'opening';

  /** What sending waits for: the retransmission timer, bandwidth, room at the peer, or the news of that room. */
  heldBy: 'retransmit' | 'resume' | 'peer' | 'update' | undefined;
  retries: number;
  stalledSinceNs: bigint | undefined;
  keepAliveAtNs: bigint | undefined;
  unansweredProbes: number;
}

export function createTcpSocket(host: Host, family: IpFamily): TcpSocket {
  const { options, inertOptions, error, waitable } = createSocketBase(host);
  options.sendBufferBytes = SEND_BUFFER_BYTES;
  options.receiveBufferBytes = RECEIVE_BUFFER_BYTES;
  const local = { address: ANY[family], port: 0 };
  return {
    protocol: 'tcp',
    host,
    options,
    inertOptions,
    error,
    waitable,
    family,
    local,
    fixedPort: false,
    listener: undefined,
    end: undefined,
  };
}

export function createPath(link: Link, key: string): Path {
  return { link, lane: createLane(key), lastArrivalNs: 0n };
}

export function createEnd(
  socket: TcpSocket,
  ties: Pick<End, 'connection' | 'peer' | 'remote' | 'remoteHost' | 'out' | 'back'>,
): End {
  return (socket.end = {
    socket,
    connection: ties.connection,
    peer: ties.peer,
    remote: ties.remote,
    remoteHost: ties.remoteHost,
    out: ties.out,
    back: ties.back,
    state: 'connecting',
    announced: false,
    orphan: false,
    outages: socket.host.outages,
    inbox: createByteQueue(),
    receivedBytes: 0,
    finReceived: false,
    readShut: false,
    lastHeardNs: 0n,
    unsent: createByteQueue(),
    sentBytes: 0,
    outstandingBytes: 0,
    unacknowledgedBytes: 0,
    writeShut: false,
    finSent: false,
    window: 'open',
    heldBy: undefined,
    retries: 0,
    stalledSinceNs: undefined,
    keepAliveAtNs: undefined,
    unansweredProbes: 0,
  });
}

/** Whether the broker is this connection's client. */
export function isOutside(end: End): boolean {
  return end.out.link.from === OUTSIDE;
}

/** Whether its host no longer knows it. */
export function isGone(end: End): boolean {
  return end.state === 'closed' || end.outages !== end.socket.host.outages;
}

/** Whether both sides have sent their FIN. */
export function isFinished(end: End): boolean {
  return end.finSent && end.finReceived;
}

export function isSilent(end: End, path: Path): boolean {
  return end.connection.blackholedBy !== undefined || isDead(path.link);
}

export function bothEnds(end: End): End[] {
  return end.peer ? [end, end.peer] : [end];
}
