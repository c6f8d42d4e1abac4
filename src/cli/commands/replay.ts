import { statSync } from 'node:fs';
import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { counted, indented } from '../../base/words.ts';
import { type Replay, replay } from '../../record/replay.ts';
import { findRunFolder } from '../../run/folder/reader.ts';
import type { StoredRun } from '../../run/folder/stored.ts';
import { resultToFile } from '../../run/folder/writer.ts';
import { loadScenario } from '../../scenario/load.ts';
import { defineCommand } from '../command.ts';
import { followLogs, passOutputOn } from '../guest-output.ts';
import { inspectReplay } from '../inspect.ts';
import { JSON_OUTPUT, RUN, RUNNING, text, VERBOSE } from '../options.ts';
import { answer, printable, say } from '../output.ts';
import { openForRerun } from '../stored-run.ts';
import { summarise } from '../summary.ts';
import { runScenario } from './run.ts';

function statusOf({ finding, run }: Replay): number {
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
        ...indented(difference!),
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

export const replayCommand = defineCommand({
  syntax: 'replay <run>',
  summary: 'Run a run folder again, and compare digests',
  accepts: {
    ...RUN,
    ...RUNNING,
    ...JSON_OUTPUT,
    ...VERBOSE,
    inspect: { ...text('Hold this node for Chrome DevTools or VS Code'), conflicts: ['out', 'json'] },
    at: { ...text('The virtual time at which to hold it [default: its start]'), implies: 'inspect' },
    'inspect-port': { ...text('The port on 127.0.0.1 for the debugger [default: 9229]'), implies: 'inspect' },
  },
  examples: [
    ['weft replay found/failure', 'After a fix: is the failure gone?'],
    ['weft replay found/failure --inspect api --at 2.5s'],
  ],
  runsGuests: true,
  async perform({ run: path, ...options }) {
    if (options.inspect === undefined && !findRunFolder(path) && statSync(path).isFile()) {
      if (loadScenario(path).allow) {
        throw new UsageError(`${path} has no run folder around it, so the replies of its real services are missing`);
      }
      say(`${path} has no run folder around it, so there is no digest to compare`);
      return runScenario(path, { ...options, live: false });
    }
    const stored = openForRerun(path, options);
    const passesOutput = stored.setup.attached && !options.json;
    const showing = passesOutput ? [passOutputOn()] : options.verbose ? [followLogs()] : [];
    if (options.inspect !== undefined) return inspectReplay(stored, options, showing);
    const replayed = await replay(stored, options.out, showing);
    const { run, finding } = replayed;
    const showsRun = finding !== 'gone' && finding !== 'faults-did-not-fire';
    const lines = [...(showsRun ? summarise(run, false) : []), ...conclusion(replayed, stored).map(printable)];
    if (passesOutput) say(lines.join('\n'));
    else answer(options, { ...resultToFile(run.result), folder: run.folder, finding, changes: stored.changes }, lines);
    return statusOf(replayed);
  },
});
