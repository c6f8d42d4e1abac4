import { EXIT } from '../../base/exit-status.ts';
import { shown } from '../../base/quote.ts';
import { readRunFolder } from '../../folder/reader.ts';
import { rerun } from '../../record/rerun.ts';
import { DetailRecorder } from '../../report/detail/recorder.ts';
import { writeReport } from '../../report/report.ts';
import { parseOption } from '../../scenario/parse-option.ts';
import { parseDelay } from '../../spec/duration.ts';
import { defineCommand } from '../command.ts';
import { RUN, text } from '../options.ts';
import { print, say } from '../output.ts';
import { openForRerun } from '../stored-run.ts';

export const reportCommand = defineCommand({
  syntax: 'report <run>',
  summary: "Write a run's HTML page",
  accepts: { ...RUN, at: text('Run it again, to show the detail that led up to this virtual time [default: the end]') },
  examples: [['weft report found/failure']],
  async perform({ run: path, ...options }) {
    const atNs = parseOption('at', options.at, parseDelay);
    if (atNs === undefined) {
      print(shown(writeReport(readRunFolder(path))));
      return EXIT.passed;
    }
    const stored = openForRerun(path, {});
    const recorder = new DetailRecorder(atNs);
    if ((await rerun(stored, [recorder])).digest !== stored.result.digest) {
      say('--at needs the same run again, and its digest now differs; without --at the report needs no run');
      return EXIT.diverged;
    }
    print(shown(writeReport(stored, recorder.detail())));
    return EXIT.passed;
  },
});
