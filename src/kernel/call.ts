import type { Inode } from '../disk/inode.ts';
import type { Waitable } from '../timeline/timeline.ts';
import type { SyscallName } from '../wire/syscalls.ts';
import type { Kernel } from '../world.ts';
import type { Description } from './descriptors/description.ts';
import type { Lock } from './files/locks.ts';
import type { Process, Thread } from './process/process.ts';

/** One attempt at a guest's syscall. It is valid only while its handler runs. */
export interface Call extends Kernel {
  readonly process: Process;
  readonly thread: Thread;
  readonly number: number;
  readonly nowNs: bigint;
  /** When the first attempt was made. Timeouts count from here. */
  readonly startedNs: bigint;
  /** Whether the guest has moved on from it, with the result that a hint gave. */
  readonly posted: boolean;
  /** Whether an earlier attempt blocked. */
  readonly retried: boolean;
  /** Whether a signal handler is about to interrupt the call, should it block. */
  readonly signalled: boolean;
  /** Starts at 0 and survives from one attempt to the next. */
  progress: number;

  /** An argument as a C `int`. */
  int(index: number): number;
  /** An argument as a pointer, size or offset: signed, and exact up to 2^53. */
  long(index: number): number;
  bigLong(index: number): bigint;

  /** Guest memory, valid until the handler returns or loads again. A bad pointer fails the call with EFAULT. */
  load(address: number, lengthBytes: number): Buffer;
  /** A C string with one character for each byte (latin1), since paths need not be UTF-8. */
  loadString(address: number): string;
  /** Copies at once. A bad pointer turns the call's result into EFAULT. */
  store(address: number, bytes: Uint8Array): void;
  /** As `store`, for the bytes that a read returns. */
  deliver(address: number, bytes: Uint8Array): void;
  /** Zeroed bytes that will be stored at the address. Fill them before the next load or store. */
  reserve(address: number, lengthBytes: number): Buffer;

  /**
   * Return this to block. The handler runs again from its start once a waitable is notified or the deadline has come.
   * If a signal handler runs first, the call ends as `wait.interrupted` says.
   */
  block(wait: Wait): number;
  /** The effect has happened, but the thread sees the result only after this long. */
  takeTime(delayNs: bigint): void;
}

export interface Wait {
  on: Waitable[];
  /** Completes "is waiting for ...", in the report of a deadlock or a stall. */
  what: string;
  /** What it waits on, which that report explains. */
  subjects?: Description[];
  deadlineNs?: bigint;
  /** The result if a signal handler interrupts it. Absent means EINTR, or a restart under SA_RESTART. */
  interrupted?: number;
  /** Signal handlers wait until the call is over. */
  uninterruptible?: boolean;
  /** The file lock that it waits for, by which a deadlock is found. */
  lock?: { inode: Inode; wanted: Lock };
}

/** Returns the syscall's result, or a negated errno. */
export type Handler = (call: Call) => number;
export type Handlers = Partial<Record<SyscallName, Handler>>;

/** What `Call.block` returns. No syscall has this result. */
export const BLOCKED = -4096;

/** Thrown by `fail`. It is no Error, because taking a stack trace would cost more than the call. */
export class CallFailure {
  constructor(readonly errno: number) {}
}

/** Ends the call with this errno, from any depth. Returning the negated errno is faster. */
export function fail(errno: number): never {
  // eslint-disable-next-line @typescript-eslint/only-throw-error
  throw new CallFailure(errno);
}
