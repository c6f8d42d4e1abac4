import { remarksOf } from '../checks/conclude.ts';
import { isFailure, likeness, type Outcome } from '../run/outcome.ts';
import type { ObserverState } from './state.ts';

/** Absent while no check has failed. */
export function failedOutcome({ checking: { failure }, waits }: ObserverState): Outcome | undefined {
  if (!failure) return undefined;
  const { check, message, gist = message, nodes, details = [], isStall } = failure;
  return {
    reason: `${check}: ${message}`,
    end: 'check',
    operations: failure.operations,
    pattern: failure.pattern,
    signature: `${check}: ${likeness(gist)}`,
    details: [...details, ...(isStall ? nodes.flatMap((node) => waits.get(node) ?? []) : [])],
  };
}

/** A run that had failed already keeps its own reason. */
export function withFindings(observer: ObserverState, outcome: Outcome): Outcome {
  const failed = isFailure(outcome) ? undefined : failedOutcome(observer);
  const { sometimes, open } = remarksOf(observer.checking);
  return { ...(failed ?? outcome), end: outcome.end, sometimes, open: [...(outcome.open ?? []), ...open] };
}
