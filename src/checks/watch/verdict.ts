// Puts what the observer found into the run's outcome.
import { likeness, type Outcome } from '../../run/outcome.ts';
import { sometimesHeld } from '../assertions.ts';
import type { Conclusion } from '../conclude.ts';
import type { Failure } from '../failure.ts';
import type { Watch } from './state.ts';

export function failedOutcome({ waits }: Watch, failure: Failure): Outcome {
  const { check, message, gist = message, nodes, details = [] } = failure;
  const isStall = check === 'liveness' || check === 'rejoin';
  return {
    verdict: 'failed',
    reason: `${check}: ${message}`,
    end: 'check',
    operations: failure.operations,
    signature: `${check}: ${likeness(gist)}`,
    details: [...details, ...(isStall ? nodes.flatMap((node) => waits.get(node) ?? []) : [])],
  };
}

/** A run that had failed already keeps its own reason. */
export function withConclusion(watch: Watch, outcome: Outcome, conclusion: Conclusion): Outcome {
  const { verdict, reason, failure, open, assertions } = conclusion;
  if (outcome.verdict === 'passed') {
    if (failure) outcome = { ...failedOutcome(watch, failure), end: outcome.end };
    else outcome = { ...outcome, verdict, reason: reason ?? outcome.reason };
  }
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
