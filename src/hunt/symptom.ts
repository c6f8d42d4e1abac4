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
  const logs = [...(checks.logs ?? []), { expect: 'never' as const, pattern, nodes: [...scenario.nodes.keys()] }];
  return { ...scenario, checks: { ...checks, logs } };
}

export function showsSymptom(outcome: Pick<Outcome, 'pattern'>, pattern: string): boolean {
  return outcome.pattern === new RegExp(pattern).source;
}
