import type { Thread } from '../kernel/process/process.ts';
import type { Anchor, EventSpec } from '../spec/scenario.ts';
import type { GuestNode, Kernel } from '../world.ts';
import type { CallFacts } from './families.ts';

export interface ArmedAnchor {
  event: EventSpec;
  anchor: Anchor;
  /** Matching calls, or for the clock ticks, until it fires. */
  left: number;
}

export interface Firing {
  event: EventSpec;
  atNs: bigint;
  healedNs?: bigint;
  /** The run's digest up to it, for the first. */
  digest?: string;
  /** The nodes that it stopped or paused, with the boot that it hit. */
  hit: { node: GuestNode; boots: number }[];
}

export interface FaultState {
  armed: ArmedAnchor[];
  /** The ids of the events whose time or call has come, whatever they then did. */
  triggered: Set<string>;
  /** Faults anchored after a call that has begun and not yet returned. */
  awaitingReturn: { thread: Thread; event: EventSpec; socket: object | undefined }[];
  /** By event: the call that set it off. */
  anchoringCalls: Map<string, { pid: number; fd: number; atNs: bigint; facts: CallFacts }>;
  firings: Firing[];
  /** Once the run has its outcome, faults still heal but no new one fires. */
  ceased: boolean;
}

/** What a fault can act on. Starting and stopping nodes is the run's business, since it decides the verdict. */
export interface Stage {
  kernel: Kernel;
  faults: FaultState;
  /** Starts a node that is down. A node that has exited by itself is started only if `always`. */
  startNode(node: GuestNode, always: boolean): void;
  /** A node that got SIGTERM is about to be killed. */
  graceEnded(firing: Firing, node: GuestNode): void;
  /** Says whether there was anything to stop. `graceful` only notes that the coming exit is ordered. */
  stopNode(node: GuestNode, mode: 'power' | 'kill' | 'graceful'): boolean;
}

export function createFaultState(): FaultState {
  return { armed: [], triggered: new Set(), awaitingReturn: [], anchoringCalls: new Map(), firings: [], ceased: false };
}

export function nodeAt({ kernel }: Stage, index: number): GuestNode {
  return kernel.world.nodes[index]!;
}
