import type { Model, Operation } from '../../../types/checks.d.ts';
import { groupedBy } from '../history/operations.ts';
import { type Counterexample, counterexampleOf } from './counterexample.ts';
import { Search } from './search.ts';

/** Steps, not seconds, so that a verdict is the same on every machine. */
const DEFAULT_BUDGET_STEPS = 5_000_000;
const SLICE_STEPS = 2_000;

export type Linearizability =
  | { verdict: 'linearizable' }
  | { verdict: 'not-linearizable'; counterexample: Counterexample }
  | { verdict: 'unknown'; reason: string };

export function checkLinearizability(
  history: Operation[],
  model: Model,
  budgetSteps = DEFAULT_BUDGET_STEPS,
): Linearizability {
  const mattering = history.filter((operation) => matters(operation, model));
  const partitions = groupedBy(mattering, (operation) => model.partition?.(operation)).map(
    (group) => model.prune?.(group) ?? group,
  );
  if (!partitions.flat().some(({ outcome }) => outcome !== 'info')) {
    return { verdict: 'unknown', reason: 'the history holds no completed operation' };
  }

  // Partitions take turns, so that a hard one cannot hide a plain violation in another.
  let searches = partitions.map((operations) => new Search(operations, model));
  let stepsLeft = budgetSteps;
  while (searches.length > 0) {
    if (stepsLeft === 0) return { verdict: 'unknown', reason: `the search used up its budget of ${budgetSteps} steps` };
    for (const search of searches) {
      stepsLeft -= search.advance(Math.min(SLICE_STEPS, stepsLeft));
      if (search.outcome === 'exhausted') {
        return { verdict: 'not-linearizable', counterexample: counterexampleOf(search, model) };
      }
    }
    searches = searches.filter((search) => search.outcome === 'open');
  }
  return { verdict: 'linearizable' };
}

function matters(operation: Operation, model: Model): boolean {
  if (operation.outcome === 'fail') return model.failureObserves?.(operation) ?? false;
  return operation.outcome === 'ok' || !model.isReadOnly?.(operation);
}
