import type { ShownOperation } from '../base/shown-operation.ts';
import type { CheckName } from '../scenario/check-spec.ts';

export type { NodeView, Round } from '../../types/checks.d.ts';

export interface Failure {
  check: CheckName;
  atNs: bigint;
  /** One line. Known failures are matched against it. */
  message: string;
  /** What two failures share when they are the same, if that is less than the message. */
  gist?: string;
  /** The nodes whose state explains it. */
  nodes: string[];
  details?: string[];
  operations?: ShownOperation[];
}
