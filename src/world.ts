// All of a run that changes, as plain data: a snapshot is a clone of it. Objects may refer to each other directly.
// This file holds only types, so every layer may import it, and it may name the types of every layer.
import type { Evidence } from './checks/check.ts';
import type { Clock } from './clock/clock.ts';
import type { Device } from './disk/device.ts';
import type { FileSystem } from './disk/file-system.ts';
import type { Discarded } from './disk/power-cut.ts';
import type { FaultEvent } from './faults/fire.ts';
import type { Pace, PaceEvent } from './faults/pace.ts';
import type { FaultState } from './faults/stage.ts';
import type { Console, Stream } from './kernel/descriptors/console.ts';
import type { EventFd } from './kernel/descriptors/eventfd.ts';
import type { PipeEnd } from './kernel/descriptors/pipe.ts';
import type { SignalDrivenEvent } from './kernel/descriptors/signal-driven.ts';
import type { Lock } from './kernel/files/locks.ts';
import type { OpenFile } from './kernel/files/open-file.ts';
import type { Inotify, Watch } from './kernel/files/watch.ts';
import type { Device as DeviceFile } from './kernel/machine/devices.ts';
import type { Segment } from './kernel/memory/segments.ts';
import type { SemaphoreSet } from './kernel/memory/semaphores.ts';
import type { Outside } from './kernel/outside.ts';
import type { Process, Space } from './kernel/process/process.ts';
import type { Epoll } from './kernel/readiness/epoll.ts';
import type { Scheduler } from './kernel/scheduling/run-queue.ts';
import type { SignalFd } from './kernel/signals/signalfd.ts';
import type { SocketDescription } from './kernel/sockets/protocol.ts';
import type { SignalTimer } from './kernel/timers/signal-timers.ts';
import type { TimerFd } from './kernel/timers/timerfd.ts';
import type { NetEvent } from './net/events.ts';
import type { Network } from './net/network.ts';
import type { StreakEvent } from './net/tcp/attempts.ts';
import type { ObserverEvent, ObserverState } from './observer/state.ts';
import type { InputEvent } from './run/input/inputs.ts';
import type { Visit, VisitEvent } from './run/input/visits.ts';
import type { LifecycleEvent } from './run/lifecycle.ts';
import type { Outcome } from './run/outcome.ts';
import type { ReadinessEvent, ReadinessProbe } from './run/readiness.ts';
import type { NodeSpec, Schedule } from './spec/scenario.ts';
import type { Digest } from './timeline/digest.ts';
import type { Timeline, Waitable } from './timeline/timeline.ts';
import type { WatchState } from './watch/alarm.ts';

export type { ChecksSpec } from './checks/keys.ts';
export type { Action, ActionType } from './faults/kinds/index.ts';

export interface RunState {
  world: World;
  /** Where the observer's commands run, if it has any. It is none of the world's nodes, so no fault can name it. */
  observerMachine: GuestNode | undefined;
  observer: ObserverState | undefined;
  faults: FaultState;
  watch: WatchState;
  powerCuts: { node: number; atNs: bigint; discarded: Discarded }[];
  unsupported: Set<string>;
  /** What the checks have to show for themselves. */
  evidence: Evidence;
  /** Connections with an end on the host, by their number. */
  visits: Map<number, Visit>;
  /** How many connections guests have made to real services. */
  serviceVisits: number;
  /** How many bytes from outside have entered a guest's connection. */
  visitedBytes: number;
  hasRecordedInput?: boolean;
  listenersSeen: number;
  outcome: Outcome | undefined;
}

export interface World {
  schedule: Schedule;
  timeline: Timeline;
  digest: Digest;
  network: Network;
  nodes: GuestNode[];
  scheduler: Scheduler;
  console: Console;
  /** Threads that wait on a futex in shared memory, oldest first, by object and offset. */
  sharedFutexes: Map<string, Waitable[]>;
  /** Gives descriptions the inode numbers that `fstat` and /proc show. */
  lastDescriptionId: number;
  /** Whether guests can write to the observer. */
  hasChannel: boolean;
  /** Absent for UTC. */
  timeZone?: string;
}

export interface GuestNode {
  index: number;
  spec: NodeSpec;
  /** Counts starts, so that a restarted node never repeats its random numbers. */
  boots: number;
  life: Life;
  clock: Clock;
  files: FileSystem;
  /** By pid, zombies included. Empty while the node is down. */
  processes: Map<number, Process>;
  /** The process that the scenario started. As in a container, the node ends with it. */
  main: Process | undefined;
  lastPid: number;
  paused: boolean;
  /** Set while a fault is anchored on this node's calls, or a rehearsal is counting them. */
  anchoring: Anchoring | undefined;
  /** Absent while no call lags by itself. */
  pace: Pace | undefined;
  /** How many times the usual its calls cost. */
  slowness: number;
  queuedSpaces: number;
  /** System V shared memory, by id. */
  segments: Map<number, Segment>;
  /** System V semaphores, by id. */
  semaphoreSets: Map<number, SemaphoreSet>;
}

export interface Anchoring {
  /** How many calls the shim may post before one of them could be the anchor. */
  postBudget: number;
  /** In clock ticks, or 0 for none. */
  clockCountdown: number;
}

export interface Life {
  /** `stopping` and `down` are a fault's doing, and `exited` the node's own. */
  phase: 'waiting' | 'up' | 'stopping' | 'down' | 'exited';
  poweredOff: boolean;
  /** The end of what it has printed since it last started. */
  tail: Uint8Array[];
  tailBytes: number;
  /** Across restarts. */
  printedBytes: number;
  /** How many of those came before it was last told to stop. */
  printedBeforeStopBytes: number;
  lastWaitStatus: number | undefined;
  startedNs: bigint;
  /** How often it has died by itself within moments of starting. */
  falseStarts: number;
  /** It has once passed its `ready`. */
  isReady: boolean;
  probe: ReadinessProbe | undefined;
}

export type TimelineEvent =
  | NetEvent
  | FaultEvent
  | PaceEvent
  | StreakEvent
  | LifecycleEvent
  | ReadinessEvent
  | InputEvent
  | VisitEvent
  | ObserverEvent
  | SignalDrivenEvent
  | { owner: 'wake'; space: Space }
  | { owner: 'writeback'; device: Device }
  | { owner: 'timerfd'; timer: TimerFd }
  | { owner: 'signalTimer'; timer: SignalTimer }
  | { owner: 'moment' };

/** What a descriptor can stand for. `kernel/handlers.ts` has the operations of each. */
export interface DescriptionsByKind {
  file: OpenFile;
  device: DeviceFile;
  stream: Stream;
  terminal: Stream;
  pipe: PipeEnd;
  socket: SocketDescription;
  epoll: Epoll;
  eventfd: EventFd;
  signalfd: SignalFd;
  timerfd: TimerFd;
  inotify: Inotify;
}

/** What the kernel keeps on an inode. The disk model knows nothing of it. */
export interface InodeMarks {
  /** Made by O_TMPFILE, and so allowed to get a name while it has none. */
  linkable?: boolean;
  /** Values have one character for each byte. */
  attributes?: Map<string, string>;
  locks?: { held: Lock[]; released: Waitable };
  seals?: number;
  watches?: Watch[];
  /** A directory's path, if some of its entries may be synthetic. */
  machinePath?: string;
}

/** The world, and the host handles that must stay outside it. */
export interface Kernel {
  world: World;
  outside: Outside;
}
