import { type RecordOptions, recordRun } from '../../hunt/record.ts';
import { resultToFile } from '../../run/folder/writer.ts';
import { withSeeds } from '../../run/schedule.ts';
import { loadScenario } from '../../scenario/load.ts';
import { applyOptions, type RunOptions } from '../../scenario/options.ts';
import { answer, EXIT, say } from '../output.ts';
import { type Display, followLogs, summarise } from '../summary.ts';

export async function runCommand(path: string, options: RunOptions & RecordOptions & Display): Promise<number> {
  const schedule = withSeeds(applyOptions(loadScenario(path), options));
  const recorded = await recordRun(schedule, { ...options, notice: say }, options.verbose ? [followLogs()] : []);
  const { result, folder, interruptedBy } = recorded;
  answer(options, { ...resultToFile(result), folder }, summarise(recorded));
  return interruptedBy ? 128 + interruptedBy : EXIT[result.verdict];
}
