// Unix sockets. They never leave their node, so delivery is immediate and no fault touches them.
import { EAGAIN, ECONNREFUSED, ECONNRESET, EINVAL, EISCONN, EPERM, EPROTOTYPE } from '../../base/errno.ts';
import { notify, type Timeline } from '../../timeline/timeline.ts';
import type { Host } from '../host.ts';
import { createSocketBase, type SocketBase } from '../socket.ts';
import { clampBacklog } from '../tcp/listener.ts';
import type { Message } from './messages.ts';

export type UnixType = 'stream' | 'dgram' | 'seqpacket';

export interface UnixSocket extends SocketBase {
  protocol: 'unix';
  type: UnixType;
  /** A path, or an abstract name with its leading NUL. Empty while unbound. */
  name: string;
  /** The process that SO_PEERCRED shows to its peer. */
  pid: number;
  peer: UnixSocket | undefined;
  listener: { backlog: number; queue: UnixSocket[] } | undefined;
  inbox: Message[];
  /** What the inbox counts for against a sender's buffer. */
  chargedBytes: number;
  /** Sockets that wait for room in its inbox or its backlog. */
  starved: Set<UnixSocket>;
  readShut: boolean;
  writeShut: boolean;
  closed: boolean;
}

export function createUnixSocket(host: Host, type: UnixType, pid: number): UnixSocket {
  return {
    protocol: 'unix',
    ...createSocketBase(host),
    type,
    name: '',
    pid,
    peer: undefined,
    listener: undefined,
    inbox: [],
    chargedBytes: 0,
    starved: new Set(),
    readShut: false,
    writeShut: false,
    closed: false,
  };
}

export function pair(a: UnixSocket, b: UnixSocket): void {
  a.peer = b;
  b.peer = a;
}

export function wakeStarved(timeline: Timeline, socket: UnixSocket): void {
  for (const waiting of socket.starved) notify(timeline, waiting.waitable);
  socket.starved.clear();
}

/** Whether `socket` may connect or send to the one that owns a name: 0, or a negated errno. */
export function checkTarget(socket: UnixSocket, target: UnixSocket): number {
  if (target.closed || target.host !== socket.host) return -ECONNREFUSED;
  if (target.type !== socket.type) return -EPROTOTYPE;
  return socket.type === 'dgram' && target.peer && target.peer !== socket ? -EPERM : 0;
}

export function listenUnix(socket: UnixSocket, backlog: number): number {
  if (socket.name === '' || socket.peer) return -EINVAL;
  socket.listener = { backlog: clampBacklog(backlog), queue: socket.listener?.queue ?? [] };
  return 0;
}

export function connectUnix(timeline: Timeline, socket: UnixSocket, target: UnixSocket): number {
  const refusal = checkTarget(socket, target);
  if (refusal < 0) return refusal;
  if (socket.type === 'dgram') {
    socket.peer = target;
    return 0;
  }
  if (!target.listener || target.readShut) return -ECONNREFUSED;
  if (socket.peer) return -EISCONN;
  if (socket.listener) return -EINVAL;
  if (target.listener.queue.length > target.listener.backlog) {
    target.starved.add(socket);
    return -EAGAIN;
  }
  const accepted = createUnixSocket(target.host, target.type, target.pid);
  accepted.name = target.name;
  accepted.options.passCredentials = target.options.passCredentials;
  pair(socket, accepted);
  target.listener.queue.push(accepted);
  notify(timeline, target.waitable);
  notify(timeline, socket.waitable);
  return 0;
}

export function acceptUnix(timeline: Timeline, socket: UnixSocket): UnixSocket | undefined {
  const accepted = socket.listener?.queue.shift();
  if (accepted) wakeStarved(timeline, socket);
  return accepted;
}

export function shutdownUnix(timeline: Timeline, socket: UnixSocket, read: boolean, write: boolean): void {
  const { peer } = socket;
  socket.readShut ||= read;
  socket.writeShut ||= write;
  notify(timeline, socket.waitable);
  if (!peer || socket.type === 'dgram') return;
  peer.writeShut ||= read;
  peer.readShut ||= write;
  notify(timeline, peer.waitable);
}

/** Returns the messages that nobody will read, since the descriptors in them must be released. */
export function closeUnix(timeline: Timeline, socket: UnixSocket, accepted = true): Message[] {
  const { peer, host, name, listener } = socket;
  socket.closed = true;
  if (host.abstractNames.get(name) === socket) host.abstractNames.delete(name);
  if (peer && socket.type !== 'dgram' && (socket.inbox.length > 0 || !accepted)) peer.error = ECONNRESET;
  shutdownUnix(timeline, socket, true, true);
  wakeStarved(timeline, socket);
  socket.chargedBytes = 0;
  const neverAccepted = listener?.queue.splice(0) ?? [];
  return [...socket.inbox.splice(0), ...neverAccepted.flatMap((queued) => closeUnix(timeline, queued, false))];
}
