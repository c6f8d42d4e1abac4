import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { rerun } from '../../hunt/rerun.ts';
import { capturePackets } from '../../report/pcap/capture.ts';
import { FILES } from '../../run/folder/layout.ts';
import type { Schedule } from '../../run/schedule.ts';
import { EXIT, print, say, shown } from '../output.ts';
import { counted } from '../summary.ts';
import { openForRerun } from './replay.ts';

function openCapture(path: string, schedule: Schedule) {
  try {
    return capturePackets(path, schedule);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UsageError(`cannot write the capture (${error.message}); choose another file with --out`);
  }
}

export async function pcapCommand(path: string, options: { out?: string }): Promise<number> {
  if (options.out !== undefined && existsSync(options.out)) {
    throw new UsageError(`--out: ${options.out} exists already; name a new file`);
  }
  const stored = openForRerun(path, {});
  const file = resolve(options.out ?? join(stored.folder, FILES.packets));
  const capture = openCapture(file, stored.schedule);
  stored.setup.hiddenPaths.push(file);
  const { digest } = await rerun(stored, [capture]);
  print(`${counted(capture.count, 'packet')} in ${shown(file)}`);
  if (digest === stored.result.digest) return EXIT.passed;
  say('the digest differs, so these are the packets of the same schedule now, and not those of the recorded run');
  return EXIT.diverged;
}
