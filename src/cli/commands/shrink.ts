import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { createFolder } from '../../folder/create.ts';
import { resultToFile } from '../../folder/writer.ts';
import { recordCold } from '../../hunt/confirm.ts';
import { parseBudgetMs } from '../../hunt/options.ts';
import { DEFAULT_SHRINK_BUDGET_MS, recordShrunk, shrinkHere } from '../../hunt/shrink-run.ts';
import { parseOption } from '../../scenario/parse-option.ts';
import { defineCommand } from '../command.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { JSON_OUTPUT, RUN, RUNNING, text } from '../options.ts';
import { answer, say } from '../output.ts';
import { openForRerun } from '../stored-run.ts';
import { summariseShrunk } from '../summary.ts';

export const shrinkCommand = defineCommand({
  syntax: 'shrink <run>',
  summary: 'Cut a failing run down to the faults that matter',
  accepts: { ...RUN, ...RUNNING, ...JSON_OUTPUT, budget: text('How much wall time to spend [default: 60s]') },
  examples: [['weft shrink big-failure --out small-failure']],
  runsGuests: true,
  async perform({ run: path, ...options }) {
    const budgetMs = parseOption('budget', options.budget, parseBudgetMs) ?? DEFAULT_SHRINK_BUDGET_MS;
    const { schedule, setup, inputs, result } = openForRerun(path, options);
    if (result.verdict !== 'failed') {
      throw new UsageError(`${path} did not fail (${result.reason}), so there is nothing to shrink`);
    }
    const folder = createFolder(options.out, schedule.name);
    setup.hiddenPaths.push(folder);
    const signal = abortOnInterrupt();
    const start = { setup, inputs, folder };
    const whole = await recordCold(schedule, start);
    if (whole.result.verdict !== 'failed') {
      say('this run no longer fails, so there is nothing to shrink; `weft replay` says whether the failure is gone');
      return EXIT.inconclusive;
    }
    const shrunk = await recordShrunk(whole, await shrinkHere(whole, start, { budgetMs, signal }), start);
    answer(options, { ...resultToFile(shrunk.result), folder }, summariseShrunk(shrunk));
    return EXIT.failed;
  },
});
