import type { Thread } from '../kernel/process/process.ts';
import type { GuestNode, Kernel } from '../kernel/world.ts';
import type { Action, Anchor, EventSpec } from '../scenario/scenario.ts';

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
  /** The nodes that it stopped or paused, with the boot that it hit. */
  hit: { node: GuestNode; boots: number }[];
}

export interface FaultState {
  armed: ArmedAnchor[];
  /** Faults anchored after a call that has begun and not yet returned. */
  awaitingReturn: { thread: Thread; event: EventSpec; socket: object | undefined }[];
  firings: Firing[];
  /** Once the run has its outcome, faults still heal but no new one fires. */
  ceased: boolean;
}

/** What a fault can act on. Starting and stopping nodes is the run's business, since it decides the verdict. */
export interface Stage {
  kernel: Kernel;
  faults: FaultState;
  /** Starts a node that is down. A node that has exited by itself is started only if `always`. */
  start(node: GuestNode, always: boolean): void;
  /** Says whether there was anything to stop. `graceful` only notes that the coming exit is ordered. */
  stop(node: GuestNode, mode: 'power' | 'kill' | 'graceful'): boolean;
  reseed(): void;
}

export interface Effect<Type extends Action['type']> {
  /** Returns whether it did anything. */
  fire(stage: Stage, action: Extract<Action, { type: Type }>, firing: Firing, socket?: object): boolean;
  heal?(stage: Stage, action: Extract<Action, { type: Type }>, firing: Firing): void;
  /** For a fault that only counts once it touches traffic or a file. */
  touched?(stage: Stage, firing: Firing): boolean;
  /** Whether it is no fault in itself. */
  benign?: boolean;
  /** Completes a sentence about the run, in the present tense. */
  describe(action: Extract<Action, { type: Type }>, names: string[], onSocket: boolean): string;
}

export type Effects<Type extends Action['type']> = { [T in Type]: Effect<T> };

export function createFaultState(): FaultState {
  return { armed: [], awaitingReturn: [], firings: [], ceased: false };
}
