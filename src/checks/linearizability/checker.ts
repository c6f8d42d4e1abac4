import type { Model } from '../../../types/checks.js';
import type { HistoryChecker } from '../history/checker.ts';
import { checkLinearizability } from './check.ts';
import { describeCounterexample, shownOperations } from './counterexample.ts';

export function linearizableAs(model: Model, budgetSteps?: number): HistoryChecker {
  return {
    verdicts: ['linearizable', 'not-linearizable'],
    reject: (operation) => model.reject?.(operation),
    isReadOnly: (operation) => model.isReadOnly?.(operation) ?? false,
    judge(history) {
      const result = checkLinearizability(history, model, budgetSteps);
      if (result.verdict !== 'not-linearizable') {
        return { flaws: [], lacks: result.verdict === 'unknown' ? result.reason : undefined };
      }
      const { counterexample } = result;
      const { f, returnLine } = counterexample.operation;
      const message = `no order of the calls explains the ${f} that ends on line ${returnLine}`;
      return {
        flaws: [
          {
            name: 'no order',
            message,
            details: describeCounterexample(counterexample),
            operations: shownOperations(counterexample),
            counterexample,
          },
        ],
      };
    },
  };
}
