import type { Observations, Round } from '../../types/checks.d.ts';
import type { ShownOperation } from '../base/shown-operation.ts';
import type { Key } from '../spec/keys.ts';
import type { NodeNames } from '../spec/node-reference.ts';
import type { ChecksSpec } from './keys.ts';

/** By demand: true if it was met, or else why not and what to change. */
export type Evidence = Record<string, true | string>;

export const checkDemand = (check: string, index?: number) => `check ${check}${index ? ` ${index + 1}` : ''}`;

export interface Failure {
  atNs: bigint;
  /** One line. Known failures are matched against it. */
  message: string;
  /** What two failures share when they are the same, if that is less than the message. */
  gist?: string;
  /** The forbidden log pattern that a line matched. */
  pattern?: string;
  /** The nodes whose state explains it. */
  nodes: string[];
  /** What those nodes wait for explains it too. */
  isStall?: boolean;
  details?: string[];
  operations?: ShownOperation[];
}

/** What a check makes of a whole run. With neither field, the run has passed it. */
export interface Judgement {
  failures?: Failure[];
  /** What kept the check from a verdict. */
  lacks?: string;
}

export interface Line {
  node: string;
  stream: 'stdout' | 'stderr' | 'assertions';
  text: string;
  atNs: bigint;
  /** Its writer ended before the newline. */
  isUnfinished: boolean;
}

/** `status` is absent when it timed out. */
export type CommandResult = { status?: number; output: string };

/** The world when the run is over. */
export interface Ending extends Omit<Observations, 'rounds'> {
  /** Whether a fault has kept from a node's file some of what was written to it. */
  isDamaged(node: string, path: string): boolean;
  /** Whether a node printed more than `readLog` gives. */
  isLogCutOff(node: string): boolean;
  /** Where the project, which may have moved since the run was recorded, now has this path. */
  onHost(path: string): string;
  /** On the observer's machine, once every fault has healed. */
  runCommand(words: string[], timeoutNs: bigint): Promise<CommandResult | undefined>;
}

/** What a run must be set up with, for a check's sake. */
export interface Needs {
  /** It runs on the observer's machine. */
  command?: string[];
  /** A user's module, which is part of the fingerprint. */
  module?: string;
  /** Guests get a device that leads to the observer. */
  channel?: boolean;
  /** Every round and all output are kept. */
  everything?: boolean;
  /** A world at rest is sampled for so long, from that time at the earliest. */
  stall?: { forNs: bigint; fromNs: bigint };
}

/** A key may ask for several checks of its kind, or for none. */
type One<Loaded> = Loaded extends (infer Item)[] ? Item : Exclude<Loaded, undefined | false>;

/** All that there is to one kind of check. Its state is plain data, so that a snapshot can copy it. */
export interface Check<Loaded, State> {
  key: Key<Loaded>;
  needs?(spec: One<Loaded>): Needs;
  start(spec: One<Loaded>, nodes: NodeNames, all: ChecksSpec): State;
  /** A check that has this is refused without `sample`. */
  round?(state: State, round: Round): Failure[];
  line?(state: State, line: Line): Failure[];
  /** For what makes the world go on after the run's end. It comes before any check's `end`. */
  ask?(state: State, ending: Ending): Promise<void>;
  /** Not called once something has failed: a run that was cut short owes nothing that was due only by its end. */
  end(state: State, ending: Ending, rounds: Round[]): Judgement | Promise<Judgement>;
  /** Whether each thing that should happen in some run did in this one. A hunt adds these up. */
  sometimes?(state: State): Record<string, boolean>;
}
