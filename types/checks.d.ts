// The types of a scenario's checker and model modules: `import type { Checker, Model } from 'weft'`.

/** One look at every sampled node. */
export interface Round {
  atNs: bigint;
  nodes: NodeView[];
}

export interface NodeView {
  name: string;
  /** How often it has started. */
  boots: number;
  /** It ran, with no pause and no failing disk or DNS, for the whole time since the previous round. */
  isUp: boolean;
  /** The nodes that a fault kept it from reaching, or from reaching well, at some time since the previous round. */
  cutFrom: string[];
  /** Its answer: parsed if it was JSON, else the text. */
  sample?: unknown;
  /** Why there is no sample. */
  error?: string;
}

/** What a checker module is given when the run has ended. */
export interface Observations {
  endNs: bigint;
  /** Every round of samples, oldest first. */
  rounds: Round[];
  /** All that a node printed, across restarts. */
  readLog(node: string): string;
  /** A text file as the node left it, or undefined if it has none there. */
  readFile(node: string, path: string): string | undefined;
}

/** Returning nothing or true passes. A message, false or an exception fails the run. */
export type CheckResult = void | boolean | string | { inconclusive: string };
export type Checker = (observations: Observations) => CheckResult | Promise<CheckResult>;

/** One call, from its `invoke` line to the line that ends it. */
export interface Operation {
  process: string | number;
  f: string;
  key?: string;
  /** The value on the `invoke` line. */
  value: unknown;
  /** `info` also stands for a call that never ended. */
  outcome: 'ok' | 'fail' | 'info';
  /** The value on the `ok` line. */
  result?: unknown;
  invokeLine: number;
  /** Absent when the outcome is unknown: the call may take effect at any later time, or never. */
  returnLine?: number;
}

/** What the object would do if calls came one at a time. */
export interface Model<State = unknown> {
  init(): State;
  /** The next state, or undefined if the operation cannot end as it did from this one. */
  step(state: State, operation: Operation): State | undefined;
  /** Operations in different partitions do not affect each other, so each partition is searched alone. */
  partition?(operation: Operation): string | undefined;
  /** True if it changes no state, whatever the state. Such an operation is never backtracked over. */
  isReadOnly?(operation: Operation): boolean;
  /** True if this failed operation says something about the state. Other failed ones are left out. */
  failureObserves?(operation: Operation): boolean;
  /** Leaves out of one partition the calls of unknown outcome that nothing can have seen. Each doubles the search. */
  prune?(operations: Operation[]): Operation[];
  /** Why the operation is not one of this model's, if it is not. */
  reject?(operation: Operation): string | undefined;
  /** Short text that only equal states share. It saves reading a large state whole at every step. */
  fingerprint?(state: State): string;
  /** A state, for people. */
  describe?(state: State): string;
}
