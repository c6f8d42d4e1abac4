import { explainError, UsageError } from '../base/errors.ts';
import { EXIT } from '../base/exit-status.ts';
import { serveAsJob } from '../hunt/job-process.ts';
import { runCommandLine } from './command-line.ts';
import { say } from './output.ts';

export async function main(args: string[]): Promise<void> {
  process.on('uncaughtException', (error) => {
    say(explainError(error));
    process.exit(EXIT.error);
  });
  if (args[0] === 'hunt-job') return serveAsJob();
  try {
    process.exitCode = await runCommandLine(args);
  } catch (error) {
    say(explainError(error));
    // Under `weft-exec` every other status is the guest's.
    process.exitCode = error instanceof UsageError && args[0] !== 'exec' ? EXIT.usage : EXIT.error;
  }
}
