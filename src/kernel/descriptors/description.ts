import type { Waitable } from '../../timeline/timeline.ts';
import type { DatagramForecast } from '../../wire/wire.ts';
import type { DescriptionsByKind, Kernel, World } from '../../world.ts';
import type { Call } from '../call.ts';
import type { Payload, Target } from './buffers.ts';
import { O_ACCMODE, O_PATH, O_RDONLY, O_RDWR, O_WRONLY } from './flags.ts';
import type { SignalDriven } from './signal-driven.ts';

export type Kind = keyof DescriptionsByKind;
export type Description = DescriptionsByKind[Kind];

/** An open file description, which descriptors of any number of processes may share. */
export interface DescriptionBase {
  id: number;
  /** The access mode and status flags, as F_GETFL gives them. */
  flags: number;
  references: number;
  openedNs: bigint;
  /** Notified whenever `poll` may have gained a bit. It must stay the same object for life. */
  waitable: Waitable;
  signalDriven?: SignalDriven;
}

export function describeBase(world: World, flags: number, waitable: Waitable = { waiters: [] }): DescriptionBase {
  return { id: ++world.lastDescriptionId, flags, references: 0, openedNs: world.timeline.nowNs, waitable };
}

/** Kinds without an inode of their own, such as eventfd, show no file type. */
export const ANONYMOUS_MODE = 0o600;

export interface Operations<Self> {
  /** The S_IFMT and permission bits that `fstat` shows, unless the kind is a file with an inode of its own. */
  mode: number;
  /** The target of its /proc/self/fd link. */
  link(self: Self): string;
  /** What a waiting guest is waiting on, for people: "TCP 10.10.0.1:4000 to db:5432". */
  explain?(self: Self, world: World): string;
  /** POLL* bits. A kind without it is always ready, and epoll refuses it. */
  poll?(self: Self, world: World): number;
  /** Returns a count or a negated errno. EAGAIN blocks the caller unless it is non-blocking. */
  read?(self: Self, call: Call, target: Target): number;
  /** As `read`. A blocking caller is retried until all is written, and EPIPE raises SIGPIPE. */
  write?(self: Self, call: Call, payload: Payload): number;
  /** SO_RCVTIMEO and SO_SNDTIMEO. */
  timeoutNs?(self: Self, direction: 'read' | 'write'): bigint | undefined;
  /** Absent, or returning undefined, means ENOTTY. FIONBIO, FIOCLEX and FIONCLEX never get here. */
  ioctl?(self: Self, call: Call, request: number, address: number): number | undefined;
  /** The last reference is gone. After a power cut nothing may be sent or written. */
  close?(self: Self, kernel: Kernel, powerCut: boolean): void;

  /** The bytes that a large enough `read` would return now, if there are any. It changes nothing. */
  peek?(self: Self): readonly Uint8Array[] | undefined;
  /** As `peek` and `credit`, for datagrams. */
  forecast?(self: Self): DatagramForecast | undefined;
  /** How many bytes `write` is sure to accept whole, and the least time before anyone could notice them. */
  credit?(self: Self, world: World): { sizeBytes: number; unseenForNs: bigint } | undefined;
}

export function canRead({ flags }: Description): boolean {
  return !(flags & O_PATH) && ((flags & O_ACCMODE) === O_RDONLY || (flags & O_ACCMODE) === O_RDWR);
}

export function canWrite({ flags }: Description): boolean {
  return (flags & O_ACCMODE) === O_WRONLY || (flags & O_ACCMODE) === O_RDWR;
}
