import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import type { RecordOptions } from '../../hunt/record.ts';
import { type Replay, replay } from '../../hunt/replay.ts';
import { findRunFolder } from '../../run/folder/reader.ts';
import { openStoredRun, type StoredRun } from '../../run/folder/stored.ts';
import { resultToFile } from '../../run/folder/writer.ts';
import { loadScenario } from '../../scenario/load.ts';
import { answer, EXIT, printable, say } from '../output.ts';
import { counted, type Display, followLogs, summarise } from '../summary.ts';
import { passOutputOn } from './exec.ts';
import type { InspectOptions } from './inspect.ts';
import { runCommand } from './run.ts';
import { inspectCommand } from './inspect.ts';

export function statusOf({ finding, run }: Replay): number {
  if (finding === 'diverged') return EXIT.diverged;
  if (finding === 'gone') return EXIT.passed;
  return finding === 'faults-did-not-fire' ? EXIT.inconclusive : EXIT[run.result.verdict];
}

function conclusion({ finding, run, difference, tried = 1, fired }: Replay, stored: StoredRun): string[] {
  const orders = `${counted(tried, 'order')} of threads and calls`;
  switch (finding) {
    case 'same':
      return [
        `the digest matches: this is the same run${run.result.verdict === 'failed' ? ', and the failure is reproduced' : ''}`,
      ];
    case 'diverged':
      return [
        `diverged: the digest is ${run.result.digest} and was ${stored.result.digest}, though no fingerprint has changed`,
        ...difference!.map((line) => `  ${line}`),
      ];
    case 'changed':
      return ['the digest differs, as it may after a change; the same schedule was applied'];
    case 'still-fails':
      return [`the failure is still there (tried ${orders})`];
    case 'fails-otherwise':
      return [`it fails in another way now (tried ${orders}); it was: ${stored.result.reason}`];
    case 'gone':
      return [`the failure is gone: the faults still fired in ${fired} of ${orders}, and none failed`];
    case 'faults-did-not-fire':
      return [`inconclusive: the faults never fired in ${orders}, so this shows no fix; hunt again`];
  }
}

export function openForRerun(path: string, options: RecordOptions): StoredRun {
  const stored = openStoredRun(path, { ...options, notice: say });
  if (options.out !== undefined && [stored.folder, stored.setup.hiddenPaths[0]].includes(resolve(options.out))) {
    throw new UsageError('--out names the run that is being read; name another folder');
  }
  for (const change of stored.changes) say(printable(change));
  return stored;
}

export async function replayCommand(path: string, options: RecordOptions & Display & InspectOptions): Promise<number> {
  if (options.inspect === undefined && !findRunFolder(path) && statSync(path).isFile()) {
    if (loadScenario(path).allow) {
      throw new UsageError(`${path} has no run folder around it, so the replies of its real services are missing`);
    }
    say(`${path} has no run folder around it, so there is no digest to compare`);
    return runCommand(path, { ...options, live: false });
  }
  const stored = openForRerun(path, options);
  const passesOutput = stored.setup.attached && !options.json;
  const showing = passesOutput ? [passOutputOn()] : options.verbose ? [followLogs()] : [];
  if (options.inspect !== undefined) return inspectCommand(stored, options, showing);
  const replayed = await replay(stored, options.out, showing);
  const { run, finding } = replayed;
  const showsRun = finding !== 'gone' && finding !== 'faults-did-not-fire';
  const lines = [...(showsRun ? summarise(run, false) : []), ...conclusion(replayed, stored).map(printable)];
  if (passesOutput) say(lines.join('\n'));
  else answer(options, { ...resultToFile(run.result), folder: run.folder, finding, changes: stored.changes }, lines);
  return statusOf(replayed);
}
