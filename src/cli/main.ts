import { isDiskFull, UsageError, WeftError } from '../base/errors.ts';
import { runCommandLine } from './commands.ts';
import { EXIT, say } from './output.ts';
import { serveAsJob } from '../hunt/job.ts';

function explain(error: unknown): string {
  if (error instanceof UsageError || error instanceof WeftError) return error.message;
  if (isDiskFull(error))
    return "the host's disk is full; free some space, or choose another disk with TMPDIR and --out";
  if (error instanceof Error && 'syscall' in error)
    return `the host refused something that Weft needs: ${error.message}`;
  return `this is a bug in Weft; please report it:\n${error instanceof Error ? error.stack : String(error)}`;
}

export async function main(args: string[]): Promise<void> {
  if (args[0] === 'hunt-job') return serveAsJob();
  try {
    process.exitCode = await runCommandLine(args);
  } catch (error) {
    say(explain(error));
    // Under `weft-exec` every other status is the guest's.
    process.exitCode = error instanceof UsageError && args[0] !== 'exec' ? EXIT.usage : EXIT.error;
  }
}
