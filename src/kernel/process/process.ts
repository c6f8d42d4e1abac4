import type { Waitable } from '../../timeline/timeline.ts';
import type { GuestNode } from '../../world.ts';
import type { Wait } from '../call.ts';
import type { Slot } from '../descriptors/table.ts';
import type { SeedCell } from '../exec/seeded-random.ts';
import type { FileContext } from '../files/context.ts';
import type { Settings } from '../machine/settings.ts';
import type { Mapping } from '../memory/mappings.ts';
import type { Hints } from '../scheduling/hints.ts';
import type { Stall } from '../scheduling/stalls.ts';
import type { SignalAction, SignalInfo } from '../signals/numbers.ts';
import type { SignalTimer } from '../timers/signal-timers.ts';

/** A call that has not finished. Its handler runs again when it is woken. */
export interface BlockedCall {
  number: number;
  argumentHalves: number[];
  startedNs: bigint;
  progress: number;
  /** Absent while a pause holds the call before its first attempt. */
  wait: Wait | undefined;
  woken: boolean;
  /** It waits for its first attempt, and no signal cuts that short. */
  isLagging: boolean;
}

export interface Thread {
  tid: number;
  process: Process;
  space: Space;
  blocked: BlockedCall | undefined;
  signalMask: bigint;
  /** The mask to go back to after a call that waits under another, such as `sigsuspend`. */
  maskToRestore: bigint | undefined;
  pendingSignals: SignalInfo[];
  /** The shim has room for one signal for each thread. The thread's next call shows that it has been used. */
  signalInFlight: boolean;
  /** The address of its list of robust mutexes, or 0. */
  robustList: number;
  /** When its latest spin was first parked. */
  spinsSinceNs: bigint;
  /** The computing that it is yet to take time for, the next last. */
  stalls: Stall[];
  ended: boolean;
}

/** An address space, and so one process on the host. A vfork child borrows its parent's. */
export interface Space {
  id: number;
  owner: Process;
  threads: Map<number, Thread>;
  blocked: Thread[];
  /** When a thread that is not blocked in the broker can next run. */
  idleUntilNs: bigint;
  /** When its latest thread that made no call goes on. */
  parkedUntilNs: bigint;
  /** The earliest deadline among the blocked calls. */
  deadlineNs: bigint;
  /** The times of its wake events on the timeline, latest first. */
  armedNs: bigint[];
  /** A blocked call was woken, or a signal came. */
  needsAttention: boolean;
  queued: boolean;
  ended: boolean;
  mappings: Mapping[];
  seedCells: SeedCell[];
  hints: Hints;
}

export interface Process {
  pid: number;
  node: GuestNode;
  /** Absent for the node's main process and for orphans, whose parent is init. */
  parent: Process | undefined;
  children: Process[];
  groupId: number;
  sessionId: number;
  startedNs: bigint;
  cpuNs: bigint;
  childrenCpuNs: bigint;
  /** How many of its calls have moved bytes through a file, a socket or a pipe, and when the latest did. */
  transfers: number;
  transferredNs: bigint;
  /** The resolved path of the running program, as /proc/self/exe shows it. */
  executable: string;
  /** How many programs it has run, so that none repeats the random numbers of the one before. */
  execs: number;
  /** Where its arguments lie in its memory. */
  argumentArea: { address: number; sizeBytes: number };
  environment: string[];
  threads: Map<number, Thread>;
  slots: (Slot | undefined)[];
  /** The working directory and umask. */
  files: FileContext;
  /** Resource limits, priority and the like. */
  settings: Settings;
  signalActions: Map<number, SignalAction>;
  pendingSignals: SignalInfo[];
  signalArrived: Waitable;
  timers: Map<number, SignalTimer>;
  /** Notified when a child ends, stops, continues or leaves a vfork. */
  childChanged: Waitable;
  stopped: boolean;
  /** A stop or a continuation that the parent has yet to collect. */
  unreportedStatus: number | undefined;
  /** Set once it has ended, in the form that `wait4` reports. */
  waitStatus: number | undefined;
}

export function firstThread(process: Process): Thread | undefined {
  return process.threads.values().next().value;
}

export function spacesOf(node: GuestNode): Set<Space> {
  return new Set([...node.processes.values()].flatMap((process) => firstThread(process)?.space ?? []));
}
