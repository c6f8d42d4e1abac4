import { succeeded } from '../test/support/command.ts';
import { type Run, weftExec } from '../test/support/weft.ts';
import type { Figure } from './row.ts';

/** The broker's peak memory, beside that of a broker with nothing to do. */
export async function brokerMemory(run: Run): Promise<Figure[]> {
  const megabytes = ({ result }: Run) => result.broker_peak_rss_bytes / 1e6;
  const idle = succeeded(await weftExec(['true']));
  return [{ value: megabytes(run), unit: ' MB', detail: `running \`true\` takes ${megabytes(idle).toFixed(0)} MB` }];
}
