import type { IpSocket } from '../../net/ports.ts';
import type { UnixSocket } from '../../net/unix/socket.ts';
import type { Kernel } from '../../world.ts';
import type { Call } from '../call.ts';
import type { Payload, Target } from '../descriptors/buffers.ts';
import type { Description, DescriptionBase } from '../descriptors/description.ts';
import type { NetlinkSocket } from './netlink.ts';

export type Socket = IpSocket | UnixSocket | NetlinkSocket;

export interface SocketDescription extends DescriptionBase {
  kind: 'socket';
  socket: Socket;
}

/** What a guest sends besides bytes. */
export interface Envelope {
  /** A `struct sockaddr`. */
  name?: Buffer;
  rights?: Description[];
}

/** What a receive brings besides bytes. The protocol fills it in. */
export interface Receipt {
  name?: Uint8Array;
  truncated?: boolean;
  /** Each has a reference that the receiver must release. */
  rights?: Description[];
  senderPid?: number;
}

/** How the socket calls work on one kind of socket. Numbers are results or negated errnos; EAGAIN may block. */
export interface Protocol<Self> {
  /** The arguments that `socket` would take to make it. */
  identify(self: Self): { domain: number; type: number; protocol: number };
  explain(self: Self): string;
  poll(self: Self): number;
  bind(self: Self, call: Call, name: Buffer): number;
  /** EINPROGRESS and EALREADY block too. */
  connect(self: Self, call: Call, name: Buffer): number;
  listen?(self: Self, call: Call, backlog: number): number;
  accept?(self: Self, call: Call): Socket | number;
  shutdown?(self: Self, call: Call, read: boolean, write: boolean): number;
  localName(self: Self): Uint8Array;
  /** `accept` also names a peer that has already left. */
  peerName(self: Self, evenIfGone?: boolean): Uint8Array | undefined;
  send(self: Self, call: Call, payload: Payload, envelope?: Envelope): number;
  receive(self: Self, call: Call, target: Target, flags: number, receipt?: Receipt): number;
  /** FIONREAD. */
  unreadBytes(self: Self): number;
  /** SIOCOUTQ. */
  unsentBytes?(self: Self): number;
  close?(self: Self, kernel: Kernel, powerCut: boolean): void;
  peek?(self: Self): readonly Uint8Array[] | undefined;
  credit?(self: Self): { sizeBytes: number; unseenForNs: bigint } | undefined;
}
