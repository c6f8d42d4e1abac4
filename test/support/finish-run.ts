import { resultOf } from '../../src/run/result.ts';
import type { Run } from '../../src/run/run.ts';

/** Drives a run in this process to its end, and releases its guests. */
export async function finishRun(run: Run): Promise<ReturnType<typeof resultOf>> {
  try {
    await run.drive();
    return resultOf(run);
  } finally {
    run.dispose();
  }
}
