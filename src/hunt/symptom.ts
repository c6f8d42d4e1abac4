// `--match` is an ordinary log check, so that the failing schedule replays without it.
import { UsageError } from '../base/errors.ts';
import type { Outcome } from '../run/outcome.ts';
import type { Scenario } from '../spec/scenario.ts';

export function parseSymptom(pattern: string): string {
  try {
    new RegExp(pattern);
    return pattern;
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

export function withSymptom(scenario: Scenario, pattern: string): Scenario {
  const checks = scenario.checks ?? { known: [] };
  // It comes first, so that a line which the scenario forbids too still counts as the symptom.
  const logs = [{ expect: 'never' as const, pattern, nodes: [...scenario.nodes.keys()] }, ...(checks.logs ?? [])];
  return { ...scenario, checks: { ...checks, logs } };
}

export function showsSymptom(outcome: Pick<Outcome, 'pattern' | 'reason'>, pattern: string): boolean {
  return outcome.pattern === new RegExp(pattern).source || new RegExp(pattern).test(outcome.reason);
}
