import type { KnownFailure } from '../spec/checks.ts';
import type { Failure } from './failure.ts';

export interface OpenFailure extends KnownFailure {
  first?: Failure;
  count: number;
}

export interface Findings {
  /** The first failure that is not a known one. */
  failure?: Failure;
  known: OpenFailure[];
}

export function createFindings(known: KnownFailure[]): Findings {
  return { known: known.map((entry) => ({ ...entry, count: 0 })) };
}

/** A known failure is only counted, so the run goes on and can still find a new one. */
export function recordFailure(findings: Findings, failure: Failure): void {
  const known = findings.known.find(
    ({ check, pattern }) => check === failure.check && new RegExp(pattern).test(failure.message),
  );
  if (!known) {
    findings.failure ??= failure;
    return;
  }
  known.first ??= failure;
  known.count++;
}
