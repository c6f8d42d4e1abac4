import type { CheckName } from '../scenario/check-spec.ts';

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

export interface Failure {
  check: CheckName;
  atNs: bigint;
  /** One line. Known failures are matched against it. */
  message: string;
  /** The nodes whose state explains it. */
  nodes: string[];
  details?: string[];
}
