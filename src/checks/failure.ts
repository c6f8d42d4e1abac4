import type { ShownOperation } from '../base/shown-operation.ts';
import type { CheckName } from '../spec/checks.ts';

export interface Failure {
  check: CheckName;
  atNs: bigint;
  /** One line. Known failures are matched against it. */
  message: string;
  /** What two failures share when they are the same, if that is less than the message. */
  gist?: string;
  /** The forbidden log pattern that a line matched. */
  pattern?: string;
  /** The nodes whose state explains it. */
  nodes: string[];
  details?: string[];
  operations?: ShownOperation[];
}

/** What a check makes of a whole run. With neither field, the run has passed it. */
export interface Judgement {
  failure?: Failure;
  /** What kept the check from a verdict. */
  lacks?: string;
}
