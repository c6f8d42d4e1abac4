// The types of a scenario's checker module: `import type { Checker } from 'weft/checks'`.

/** One look at every sampled node. */
export interface Round {
  atNs: bigint;
  nodes: NodeView[];
}

export interface NodeView {
  name: string;
  /** How often it has started. */
  boots: number;
  /** It ran, unpaused, for the whole time since the previous round. */
  isUp: boolean;
  /** The nodes that a fault kept it from reaching at some time since the previous round. */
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
