import { fstatSync } from 'node:fs';
import { tty } from '../../base/builtins.ts';
import { EXIT } from '../../base/exit-status.ts';
import { shown } from '../../base/quote.ts';
import type { Terminal } from '../../kernel/descriptors/console.ts';
import { exitCode } from '../../kernel/process/wait-status.ts';
import { SIGPIPE } from '../../kernel/signals/numbers.ts';
import { inheritedDescriptors } from '../../live/inherited.ts';
import { recordRun } from '../../record/record.ts';
import { withSeeds } from '../../run/schedule.ts';
import { scenarioFromCommand } from '../../scenario/command.ts';
import { formatDuration } from '../../spec/duration.ts';
import { formatStartTime } from '../../spec/start-time.ts';
import { defineCommand } from '../command.ts';
import { passOutputOn } from '../guest-output.ts';
import { REACHING_OUT, RUNNING, SHAPING } from '../options.ts';
import { printable, say } from '../output.ts';

const USUAL_COLUMNS_AND_ROWS = [80, 24] as const;

function currentTerminal(): Terminal | undefined {
  const streams = [0, 1, 2].filter((fd) => fstatSync(fd).isCharacterDevice() && tty().isatty(fd));
  if (streams.length === 0) return undefined;
  const [columns, rows] =
    [process.stdout, process.stderr].find((stream) => stream.isTTY)?.getWindowSize() ?? USUAL_COLUMNS_AND_ROWS;
  return { streams, columns, rows };
}

export const execCommand = defineCommand({
  syntax: 'exec',
  summary: 'Run one command, and all that it spawns, as one simulated node',
  usage: 'weft-exec [options] -- COMMAND...',
  accepts: { ...SHAPING, ...REACHING_OUT, ...RUNNING },
  examples: [
    ['weft-exec -- node server.js', 'Then reach it with curl'],
    ['weft-exec --seed 7 --net loss=0.2 -- npm test', 'The same losses each time'],
  ],
  takesGuestCommand: true,
  runsGuests: true,
  async perform(options, command) {
    const scenario = scenarioFromCommand(command, process.cwd(), options);
    const schedule = withSeeds(scenario);
    if (scenario.seed === undefined) {
      say(`repeat this run with --seed ${schedule.seed} --start-time ${formatStartTime(schedule.startTimeNs)}`);
    }
    const output = passOutputOn();
    const attachment = { descriptors: inheritedDescriptors(command), terminal: currentTerminal() };
    const { result, folder, disks, report, interruptedBy, wasLive } = await recordRun(
      schedule,
      { ...options, attachment, notice: say },
      [output],
    );

    const changed = schedule.writeThrough.map((path) => shown(path)).join(', ');
    const yours = changed ? `of yours, only those in ${changed} follow its changes` : 'yours are unchanged';
    if (disks.length > 0) say(`the files that it wrote are in ${shown(`${folder}/disks/${disks[0]}`)}, and ${yours}`);
    if (wasLive) say(`what came from outside is recorded; replay it with: weft replay ${shown(folder)}`);
    if (result.end === 'interrupted') return exitCode(output.readerGone ? SIGPIPE : interruptedBy!);
    if (result.verdict === 'inconclusive') say(`inconclusive: ${printable(result.reason)}`);
    if (result.end === 'until') {
      say(`it was still running when --until ended it, at ${formatDuration(schedule.untilNs!)}`);
      return 0;
    }
    if (result.end === 'exit' && result.waitStatus !== undefined) {
      if (report && (schedule.chaos || wasLive) && !interruptedBy) say(`the report is ${shown(report)}`);
      if (report && schedule.chaos && !wasLive) say(`replay it with: weft replay ${shown(folder)}`);
      return exitCode(result.waitStatus);
    }
    say(printable([result.reason, ...result.details].join('\n  ')));
    return EXIT.error;
  },
});
