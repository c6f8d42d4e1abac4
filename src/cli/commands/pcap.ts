import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isSystemError, UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { shown } from '../../base/quote.ts';
import { counted } from '../../base/words.ts';
import { FILES } from '../../folder/layout.ts';
import { rerun } from '../../record/rerun.ts';
import { capturePackets } from '../../report/pcap/capture.ts';
import type { Schedule } from '../../spec/scenario.ts';
import { defineCommand } from '../command.ts';
import { RUN, text } from '../options.ts';
import { print, say } from '../output.ts';
import { openForRerun } from '../stored-run.ts';

function openCapture(path: string, schedule: Schedule) {
  try {
    return capturePackets(path, schedule);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new UsageError(`cannot write the capture (${error.message}); choose another file with --out`);
  }
}

export const pcapCommand = defineCommand({
  syntax: 'pcap <run>',
  summary: 'Run a run folder again, and write its packets for Wireshark',
  accepts: { ...RUN, out: text('The file to write [default: packets.pcapng in the run folder]') },
  examples: [['weft pcap found/failure --out failure.pcapng']],
  runsGuests: true,
  async perform({ run: path, ...options }) {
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
  },
});
