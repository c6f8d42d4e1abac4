// What sockets of every protocol have in common.
import type { Waitable } from '../timeline/timeline.ts';
import type { Endpoint, IpFamily } from './address.ts';
import type { Host } from './host.ts';

/** Linux's `net.core.wmem_default`, and also the most that a guest may ask for. */
export const DEFAULT_BUFFER_BYTES = 212_992;

/** What Linux charges a buffer for each datagram, beyond its bytes. */
export const DATAGRAM_OVERHEAD_BYTES = 768;

const DEFAULT_OPTIONS = {
  sendBufferBytes: DEFAULT_BUFFER_BYTES,
  receiveBufferBytes: DEFAULT_BUFFER_BYTES,
  receiveBufferIsFixed: 0,
  freeBind: 0,
  sendTimeoutUs: 0,
  receiveTimeoutUs: 0,
  reuseAddress: 0,
  reusePort: 0,
  v6Only: 0,
  broadcast: 0,
  multicastLoop: 1,
  passCredentials: 0,
  linger: 0,
  lingerSeconds: 0,
  keepAlive: 0,
  keepIdleSeconds: 7200,
  keepIntervalSeconds: 75,
  keepProbes: 9,
  synRetries: 6,
  userTimeoutMs: 0,
};

/** The options that change behaviour, as the integers that `getsockopt` gives. */
export type Options = typeof DEFAULT_OPTIONS;

export interface SocketBase {
  host: Host;
  options: Options;
  /** Options that only read back. Accepted sockets share it, so it is replaced and never changed. */
  inertOptions: Readonly<Record<string, number>>;
  /** A pending errno, or 0. */
  error: number;
  waitable: Waitable;
}

export interface IpSocketBase extends SocketBase {
  family: IpFamily;
  /** Its port is 0 until the socket is bound. */
  local: Endpoint;
  /** Whether the guest chose the port. */
  fixedPort: boolean;
}

export function createSocketBase(host: Host): SocketBase {
  return { host, options: { ...DEFAULT_OPTIONS }, inertOptions: {}, error: 0, waitable: { waiters: [] } };
}

/** Clears the pending error and returns it negated, or 0. */
export function takeError(socket: SocketBase): number {
  const { error } = socket;
  socket.error = 0;
  return 0 - error;
}
