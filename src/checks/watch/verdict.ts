// Puts what the observer found into the run's outcome.
import { describeWaiting } from '../../kernel/waiting.ts';
import { likeness, type Outcome } from '../../run/outcome.ts';
import type { RunState } from '../../run/state.ts';
import { sometimesHeld } from '../assertions.ts';
import type { Conclusion } from '../conclude.ts';
import type { Failure } from '../round.ts';

/** Call it at the moment of the failure, while the nodes still wait for what they waited for then. */
export function failedOutcome({ world }: RunState, failure: Failure): Outcome {
  const { check, message, gist = message, nodes, details = [] } = failure;
  const isStall = check === 'liveness' || check === 'rejoin';
  const stalled = world.nodes.filter(({ spec }) => isStall && nodes.includes(spec.name));
  return {
    verdict: 'failed',
    reason: `${check}: ${message}`,
    end: 'check',
    signature: `${check}: ${likeness(gist)}`,
    details: [...details, ...stalled.flatMap((node) => describeWaiting(world, node))],
  };
}

/** A run that had failed already keeps its own reason. */
export function withConclusion(state: RunState, { verdict, reason, failure, open, assertions }: Conclusion): Outcome {
  let outcome = state.outcome!;
  if (outcome.verdict === 'passed') {
    if (failure) outcome = { ...failedOutcome(state, failure), end: outcome.end };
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
