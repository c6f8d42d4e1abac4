import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { explain } from '../../explain/explain.ts';
import { findPlaces } from '../../explain/where.ts';
import { parseBudgetMs } from '../../hunt/options.ts';
import { describeExplanation, describePlace } from '../../report/diagnosis.ts';
import { parseOption } from '../../scenario/parse-option.ts';
import { parseDelay } from '../../spec/duration.ts';
import { defineCommand } from '../command.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { JSON_OUTPUT, RUN, text } from '../options.ts';
import { answer, printable } from '../output.ts';
import { openForRerun } from '../stored-run.ts';

const DEFAULT_BUDGET_MS = 120_000;
const NO_LINE = 'no line can be named: Weft knows those of calls that Node makes on files and TCP sockets';

export const explainCommand = defineCommand({
  syntax: 'explain <run>',
  summary: 'Name the lines behind a failure, what its faults changed, and when it was decided',
  accepts: {
    ...RUN,
    ...JSON_OUTPUT,
    at: text("Instead, give the stack of each node's latest call at this virtual time"),
    budget: text('How much wall time to spend [default: 2m]'),
  },
  examples: [['weft explain found/failure']],
  runsGuests: true,
  async perform({ run: path, ...options }) {
    const budgetMs = parseOption('budget', options.budget, parseBudgetMs) ?? DEFAULT_BUDGET_MS;
    const atNs = parseOption('at', options.at, parseDelay);
    const stored = openForRerun(path, {});
    const signal = abortOnInterrupt();
    if (atNs !== undefined) {
      const places = await findPlaces(stored, () => signal.aborted, atNs);
      answer(options, { places }, (places.length > 0 ? places.flatMap(describePlace) : [NO_LINE]).map(printable));
      return EXIT.passed;
    }
    const { verdict, reason } = stored.result;
    if (verdict !== 'failed') {
      throw new UsageError(`${path} did not fail (${reason}); --at gives the stacks at a moment`);
    }
    const explanation = await explain(stored, budgetMs, signal);
    const lines = [
      `failed: ${reason}`,
      ...(explanation.places.length > 0 ? [] : [NO_LINE]),
      ...describeExplanation(explanation),
      ...(explanation.is_partial ? ['the time ran out before all was tried; --budget gives more'] : []),
    ];
    answer(options, explanation, lines.map(printable));
    return EXIT.passed;
  },
});
