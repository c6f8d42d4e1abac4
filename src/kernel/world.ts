// The whole simulated world, as plain data that `structuredClone` can copy. Objects may refer to each other directly.
import type { Clock } from '../clock/clock.ts';
import type { FileSystem } from '../disk/file-system.ts';
import type { Network } from '../net/network.ts';
import type { NodeSpec, Scenario } from '../scenario/scenario.ts';
import type { Digest } from '../timeline/digest.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Outside } from './outside.ts';
import type { Process } from './process/process.ts';

export interface GuestNode {
  index: number;
  spec: NodeSpec;
  /** Counts starts, so that a restarted node never repeats its random numbers. */
  boots: number;
  clock: Clock;
  files: FileSystem;
  /** By pid, zombies included. Empty while the node is down. */
  processes: Map<number, Process>;
  lastPid: number;
  paused: boolean;
}

export interface World {
  scenario: Scenario;
  timeline: Timeline;
  digest: Digest;
  network: Network;
  nodes: GuestNode[];
  /** Gives descriptions the inode numbers that `fstat` and /proc show. */
  lastDescriptionId: number;
}

/** The world, and the host handles that must stay outside it. */
export interface Kernel {
  world: World;
  outside: Outside;
}
