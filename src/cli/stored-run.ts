import { resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { openStoredRun, type StoredRun } from '../folder/stored.ts';
import type { RecordOptions } from '../record/surroundings.ts';
import { printable, say } from './output.ts';

export function openForRerun(path: string, options: RecordOptions): StoredRun {
  const stored = openStoredRun(path, { ...options, notice: say });
  if (options.out !== undefined && [stored.folder, stored.setup.hiddenPaths[0]].includes(resolve(options.out))) {
    throw new UsageError('--out names the run that is being read; name another folder');
  }
  for (const change of stored.changes) say(printable(change));
  return stored;
}
