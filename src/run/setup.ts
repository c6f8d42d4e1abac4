import type { Firing } from '../faults/stage.ts';
import type { TransportName } from '../host/guests.ts';
import type { ViewOptions } from '../host/storage/host-view.ts';
import type { Call } from '../kernel/call.ts';
import type { Inherited, Terminal } from '../kernel/descriptors/console.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { Note } from '../wire/notes.ts';
import type { GuestNode, TimelineEvent } from '../world.ts';
import type { Run } from './run.ts';

/** How the hunt that found a failure came by it. A replay needs as many tries to miss it for good. */
export interface Origin {
  runs: number;
  failures: number;
  chaos?: { nodes: number[]; until_ns: string; at_most?: Record<string, number> };
  pace?: Scenario['pace'];
  match?: string;
}

export type SampleLine = { at_ns: string; node: string; sample?: unknown; error?: string };

/** What a run needs besides its schedule. Equal setups and schedules give equal digests. */
export interface RunSetup extends ViewOptions {
  transport: TransportName;
  /** Whether the first node's standard streams are the user's, as under `weft-exec`. */
  attached: boolean;
  terminal?: Terminal;
  /** What nodes' own variables are added to. */
  environment: Record<string, string>;
  /** Where programs that guests start are found, unless they inherit the environment. */
  userPath?: string;
  /** The descriptors above 2 that the first node inherits. */
  descriptors?: Inherited[];
  /** Node tells which code asks for each call. That makes it another run. */
  takesNotes?: boolean;
  /** It changes nothing in the run, and is only kept with it. */
  origin?: Origin;

  notice: (text: string) => void;
}

/** Takes part in a run from above. What must survive a snapshot belongs in the run's state. */
export interface Extension {
  /** The run is about to take its first step, from its start or from a snapshot. */
  attach?(run: Run): void;
  output?(node: GuestNode, stream: 1 | 2, bytes: Uint8Array): void;
  passOn?(fd: number, bytes: Uint8Array): void;
  assertions?(node: GuestNode, bytes: Uint8Array): void;
  /** Only in a run that is logged. */
  sawCall?(call: Call, hasReturned: boolean): void;
  noted?(node: GuestNode, note: Note): void;
  /** These two are about a command on the observer's machine. */
  commandOutput?(command: GuestNode, stream: 1 | 2, bytes: Uint8Array): void;
  commandExited?(command: GuestNode, waitStatus: number): void;
  /** The observer has asked a node for its state. */
  sampled?(line: SampleLine): void;
  /** A node has started or stopped. The text says how, for people. */
  lifeChanged?(node: GuestNode, up: boolean, text: string): void;
  graceEnded?(firing: Firing, node: GuestNode): void;
  setRawInput?(raw: boolean): void;
  /** Sees the events whose owner the run does not know. */
  runEvent?(event: TimelineEvent): void;
  /** Holds the world before this time. It is asked very often. */
  limitNs?(): bigint;
  /**
   * Nothing can happen before the limit. Return true, once the world can go on, to keep the run going. Otherwise the
   * run ends if it is over, and `drive` returns either way.
   */
  standstill?(): boolean | Promise<boolean>;
  /** Every few milliseconds of wall time, between two turns. */
  breathe?(): void;
  /** As often, but also while a guest is in a turn that goes on and on. */
  look?(): void | Promise<void>;
  /** Whether input from outside is waiting, so that a spinning guest must be interrupted now. */
  urgent?(): boolean;
  /** The run has its outcome, and its guests are still there. This may replace the outcome. */
  conclude?(): void | Promise<void>;
  dispose?(): void;
}
