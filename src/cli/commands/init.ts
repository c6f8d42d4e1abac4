import { init, SCENARIO_FILE } from '../init/init.ts';
import { projectCommand } from '../init/project-command.ts';
import { quote } from '../../base/quote.ts';
import { answer, EXIT, printable, say } from '../output.ts';

export async function initCommand(given: string[], options: { json?: boolean }): Promise<number> {
  const command = given.length > 0 ? given : projectCommand(process.cwd());
  say(`trying out ${command.map(quote).join(' ')}`);
  const { written, trial } = await init(process.cwd(), command);
  const next =
    trial.verdict === 'passed'
      ? ['it passes without faults', `look for a failure with: weft hunt ${SCENARIO_FILE}`]
      : [
          `it does not pass yet, even without faults: ${trial.reason}`,
          ...trial.details.map((line) => `  ${line}`),
          'nodes get neither your environment nor your network: give them "env", and add a node for each server they need',
          `then see what they print with: weft run ${SCENARIO_FILE} --verbose`,
        ];
  const lines = [`wrote ${written.join(' and ')}`, ...next].map(printable);
  answer(options, { written, verdict: trial.verdict, reason: trial.reason }, lines);
  return EXIT[trial.verdict];
}
