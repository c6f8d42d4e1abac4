import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { readText } from '../../base/read-text.ts';
import { counted } from '../../base/words.ts';
import { checkLinearizability, type Linearizability } from '../../checks/linearizability/check.ts';
import { describeCounterexample } from '../../checks/linearizability/counterexample.ts';
import { parseHistory } from '../../checks/linearizability/history.ts';
import { loadModel } from '../../checks/linearizability/load-model.ts';
import { defineCommand } from '../command.ts';
import { JSON_OUTPUT, text } from '../options.ts';
import { print, printable } from '../output.ts';

const EXIT_STATUS = { linearizable: EXIT.passed, 'not-linearizable': EXIT.failed, unknown: EXIT.inconclusive };

function describe(result: Linearizability, operationCount: number): string {
  switch (result.verdict) {
    case 'linearizable':
      return `linearizable (${counted(operationCount, 'operation')})`;
    case 'unknown':
      return `unknown: ${result.reason}`;
    case 'not-linearizable':
      return ['not linearizable', ...describeCounterexample(result.counterexample)].join('\n');
  }
}

export const checkCommand = defineCommand({
  syntax: 'check <history>',
  summary: 'Check a recorded history for linearizability',
  accepts: {
    history: { type: 'string', demandOption: true, describe: 'A JSON Lines file' },
    model: { ...text('register, kv, or a module that exports init and step'), demandOption: true },
    ...JSON_OUTPUT,
    budget: text('How many search steps before the answer is "unknown"'),
  },
  examples: [['weft check --model kv history.jsonl']],
  async perform(options) {
    const { budget } = options;
    if (budget !== undefined && !/^[1-9]\d{0,14}$/.test(budget)) {
      throw new UsageError(`--budget: "${budget}" is not a number of search steps; write, for example, 20000000`);
    }
    const model = await loadModel(options.model);
    const history = parseHistory(readText(options.history), options.history, model);
    const result = checkLinearizability(history, model, budget === undefined ? undefined : Number(budget));
    print(
      options.json
        ? JSON.stringify({ ...result, operations: history.length })
        : printable(describe(result, history.length)),
    );
    return EXIT_STATUS[result.verdict];
  },
});
