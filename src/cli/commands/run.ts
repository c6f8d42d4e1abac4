import { EXIT } from '../../base/exit-status.ts';
import { resultToFile } from '../../folder/writer.ts';
import { exitCode } from '../../kernel/process/wait-status.ts';
import { recordRun } from '../../record/record.ts';
import type { RecordOptions } from '../../record/surroundings.ts';
import { withSeeds } from '../../run/schedule.ts';
import { loadScenario } from '../../scenario/load.ts';
import { applyOptions, type RunOptions } from '../../scenario/options.ts';
import { defineCommand } from '../command.ts';
import { followLogs } from '../guest-output.ts';
import { JSON_OUTPUT, REACHING_OUT, RUNNING, SCENARIO, SHAPING, VERBOSE } from '../options.ts';
import { answer, say } from '../output.ts';
import { summarise } from '../summary.ts';

export async function runScenario(
  path: string,
  options: RunOptions & RecordOptions & { json?: boolean; verbose?: boolean },
): Promise<number> {
  const schedule = withSeeds(applyOptions(loadScenario(path), options));
  const recorded = await recordRun(schedule, { ...options, notice: say }, options.verbose ? [followLogs()] : []);
  const { result, folder, interruptedBy } = recorded;
  answer(options, { ...resultToFile(result), folder }, summarise(recorded));
  return interruptedBy ? exitCode(interruptedBy) : EXIT[result.verdict];
}

export const runCommand = defineCommand({
  syntax: 'run <scenario>',
  summary: 'Run a scenario once',
  accepts: { ...SCENARIO, ...SHAPING, ...REACHING_OUT, ...RUNNING, ...JSON_OUTPUT, ...VERBOSE },
  examples: [['weft run cluster.json --seed 7 --chaos all']],
  runsGuests: true,
  perform: (options) => runScenario(options.scenario, options),
});
