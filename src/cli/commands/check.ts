import { UsageError } from '../../base/errors.ts';
import { readText } from '../../base/read-text.ts';
import { checkLinearizability, type Linearizability } from '../../checks/linearizability/check.ts';
import { describeCounterexample } from '../../checks/linearizability/counterexample.ts';
import { parseHistory } from '../../checks/linearizability/history.ts';
import { loadModel } from '../../checks/linearizability/load-model.ts';

const EXIT_STATUS = { linearizable: 0, 'not-linearizable': 1, unknown: 3 };

/** `weft check`. `budget` is in search steps. A bad model or history throws a UsageError. */
export async function checkCommand(options: {
  model: string;
  history: string;
  json?: boolean;
  budget?: string;
}): Promise<number> {
  const { budget } = options;
  if (budget !== undefined && !/^[1-9]\d{0,14}$/.test(budget)) {
    throw new UsageError(`--budget: "${budget}" is not a number of search steps; write, for example, 20000000`);
  }
  const model = await loadModel(options.model);
  const history = parseHistory(readText(options.history), options.history, model);
  const result = checkLinearizability(history, model, budget === undefined ? undefined : Number(budget));
  console.log(
    options.json ? JSON.stringify({ ...result, operations: history.length }) : describe(result, history.length),
  );
  return EXIT_STATUS[result.verdict];
}

function describe(result: Linearizability, operationCount: number): string {
  switch (result.verdict) {
    case 'linearizable':
      return `linearizable (${operationCount} ${operationCount === 1 ? 'operation' : 'operations'})`;
    case 'unknown':
      return `unknown: ${result.reason}`;
    case 'not-linearizable':
      return ['not linearizable', ...describeCounterexample(result.counterexample)].join('\n');
  }
}
