import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { Terminal } from '../../kernel/descriptors/console.ts';
import { exitCode } from '../../kernel/process/wait.ts';
import { SIGPIPE } from '../../kernel/signals/numbers.ts';
import { type RecordOptions, recordRun } from '../../hunt/record.ts';
import { withSeeds } from '../../run/schedule.ts';
import type { Extension } from '../../run/setup.ts';
import type { Run } from '../../run/run.ts';
import { scenarioFromCommand } from '../../scenario/command.ts';
import type { RunOptions } from '../../scenario/options.ts';
import { formatStartTime } from '../../scenario/start-time.ts';
import { EXIT, printable, say, shown, writeAll } from '../output.ts';

function currentTerminal(): Terminal | undefined {
  const streams = [0, 1, 2].filter((fd) => fstatSync(fd).isCharacterDevice() && isatty(fd));
  if (streams.length === 0) return undefined;
  const [columns, rows] = [process.stdout, process.stderr].find((stream) => stream.isTTY)?.getWindowSize() ?? [80, 24];
  return { streams, columns, rows };
}

/** The guest's stdout and stderr are the user's. */
export function passOutputOn(): Extension & { readerGone: boolean } {
  let run: Run;
  return {
    readerGone: false,
    attach: (attached) => (run = attached),
    output(_, stream, bytes) {
      if (writeAll(stream, bytes)) return;
      this.readerGone = true;
      run.end({
        verdict: 'inconclusive',
        reason: 'the reader of the output has gone',
        end: 'interrupted',
        details: [],
      });
    },
  };
}

export async function execCommand(command: string[], options: RunOptions & RecordOptions): Promise<number> {
  const scenario = scenarioFromCommand(command, process.cwd(), options);
  const schedule = withSeeds(scenario);
  if (scenario.seed === undefined) {
    say(`repeat this run with --seed ${schedule.seed} --start-time ${formatStartTime(schedule.startTimeNs)}`);
  }
  const output = passOutputOn();
  const attachment = { terminal: currentTerminal() };
  const { result, folder, disks, report, interruptedBy, wasLive } = await recordRun(
    schedule,
    { ...options, attachment, notice: say },
    [output],
  );

  if (disks.length > 0)
    say(`the files that it wrote are in ${shown(`${folder}/disks/${disks[0]}`)}, and yours are unchanged`);
  if (wasLive) say(`what came from outside is recorded; replay it with: weft replay ${shown(folder)}`);
  if (result.end === 'interrupted') return 128 + (output.readerGone ? SIGPIPE : interruptedBy!);
  if (result.verdict === 'inconclusive') say(`inconclusive: ${printable(result.reason)}`);
  if (result.end === 'until') return 0;
  if (result.end === 'exit' && result.waitStatus !== undefined) {
    if (report && (schedule.chaos || wasLive) && !interruptedBy) say(`the report is ${shown(report)}`);
    if (report && schedule.chaos && !wasLive) say(`replay it with: weft replay ${shown(folder)}`);
    return exitCode(result.waitStatus);
  }
  say(printable([result.reason, ...result.details].join('\n  ')));
  return EXIT.error;
}
