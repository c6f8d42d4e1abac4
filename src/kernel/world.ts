// The whole simulated world, as plain data that `structuredClone` can copy. Objects may refer to each other directly.
import type { Clock } from '../clock/clock.ts';
import type { FileSystem } from '../disk/file-system.ts';
import type { Network } from '../net/network.ts';
import type { NodeSpec, Scenario } from '../spec/scenario.ts';
import type { Digest } from '../timeline/digest.ts';
import type { Timeline, Waitable } from '../timeline/timeline.ts';
import type { Console } from './descriptors/console.ts';
import type { Segment } from './memory/segments.ts';
import type { SemaphoreSet } from './memory/semaphores.ts';
import type { Outside } from './outside.ts';
import type { Process } from './process/process.ts';
import type { Scheduler } from './scheduling/run-queue.ts';

export interface GuestNode {
  index: number;
  spec: NodeSpec;
  /** Counts starts, so that a restarted node never repeats its random numbers. */
  boots: number;
  clock: Clock;
  files: FileSystem;
  /** By pid, zombies included. Empty while the node is down. */
  processes: Map<number, Process>;
  /** The process that the scenario started. As in a container, the node ends with it. */
  main: Process | undefined;
  lastPid: number;
  paused: boolean;
  /** Set while a fault is anchored on this node's calls, or a rehearsal is counting them. */
  watch: CallWatch | undefined;
  /** System V shared memory, by id. */
  segments: Map<number, Segment>;
  /** System V semaphores, by id. */
  semaphoreSets: Map<number, SemaphoreSet>;
}

export interface CallWatch {
  /** How many calls the shim may post before one of them could be the anchor. */
  postBudget: number;
  /** In clock ticks, or 0 for none. */
  clockCountdown: number;
}

export interface World {
  scenario: Scenario;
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
}

/** The world, and the host handles that must stay outside it. */
export interface Kernel {
  world: World;
  outside: Outside;
}
