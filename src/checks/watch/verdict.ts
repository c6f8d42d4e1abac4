// Puts what the observer found into the run's outcome.
import { isFailure, likeness, type Outcome } from '../../run/outcome.ts';
import { sometimesHeld } from '../assertions.ts';
import type { Conclusion } from '../conclude.ts';
import type { Failure } from '../failure.ts';
import type { Watch } from './state.ts';

export function failedOutcome({ waits }: Watch, failure: Failure): Outcome {
  const { check, message, gist = message, nodes, details = [] } = failure;
  const isStall = check === 'liveness' || check === 'rejoin';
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
export function withConclusion(watch: Watch, outcome: Outcome, conclusion: Conclusion): Outcome {
  const { failure, open, assertions } = conclusion;
  if (failure && !isFailure(outcome)) outcome = { ...failedOutcome(watch, failure), end: outcome.end };
  return {
    ...outcome,
    sometimes: sometimesHeld(assertions),
    open: open.map(({ check, pattern, note, first, count }) => ({
      check,
      match: pattern,
      note,
      message: first!.message,
      count,
    })),
  };
}
