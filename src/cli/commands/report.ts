import { rerun } from '../../hunt/rerun.ts';
import { DetailRecorder } from '../../report/detail/recorder.ts';
import { writeReport } from '../../report/report.ts';
import { readRunFolder } from '../../run/folder/reader.ts';
import { parseDelay } from '../../scenario/duration.ts';
import { parseOption } from '../../scenario/options.ts';
import { EXIT, print, say, shown } from '../output.ts';
import { openForRerun } from './replay.ts';

export async function reportCommand(path: string, options: { at?: string }): Promise<number> {
  const atNs = parseOption('at', options.at, parseDelay);
  if (atNs === undefined) {
    print(shown(writeReport(readRunFolder(path))));
    return EXIT.passed;
  }
  const [stored, recorder] = [openForRerun(path, {}), new DetailRecorder(atNs)];
  if ((await rerun(stored, [recorder])).digest !== stored.result.digest) {
    say('--at needs the same run again, and its digest now differs; without --at the report needs no run');
    return EXIT.diverged;
  }
  print(shown(writeReport(stored, recorder.detail())));
  return EXIT.passed;
}
