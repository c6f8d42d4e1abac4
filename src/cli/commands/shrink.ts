import { UsageError } from '../../base/errors.ts';
import type { RecordOptions } from '../../hunt/record.ts';
import { DEFAULT_SHRINK_BUDGET_MS, shrinkInto } from '../../hunt/shrink-run.ts';
import { createFolder } from '../../run/folder/create.ts';
import { resultToFile } from '../../run/folder/writer.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { parseBudgetMs } from '../options.ts';
import { parseOption } from '../../scenario/options.ts';
import { answer, EXIT, say } from '../output.ts';
import { type Display, summariseShrunk } from '../summary.ts';
import { openForRerun } from './replay.ts';

export async function shrinkCommand(
  path: string,
  options: RecordOptions & Display & { budget?: string },
): Promise<number> {
  const budgetMs = parseOption('budget', options.budget, parseBudgetMs) ?? DEFAULT_SHRINK_BUDGET_MS;
  const { schedule, setup, inputs, result } = openForRerun(path, options);
  if (result.verdict !== 'failed')
    throw new UsageError(`${path} did not fail (${result.reason}), so there is nothing to shrink`);
  const folder = createFolder(options.out, schedule.name);
  setup.hiddenPaths.push(folder);
  const shrunk = await shrinkInto(() => folder, schedule, setup, inputs, { budgetMs, signal: abortOnInterrupt() });
  if (!shrunk) {
    say('this run no longer fails, so there is nothing to shrink; `weft replay` says whether the failure is gone');
    return EXIT.inconclusive;
  }
  answer(options, { ...resultToFile(shrunk.result), folder }, summariseShrunk(shrunk));
  return EXIT.failed;
}
