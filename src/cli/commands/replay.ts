import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { findRunFolder } from '../../folder/reader.ts';
import { resultToFile } from '../../folder/writer.ts';
import { parseBudgetMs, parseCount } from '../../hunt/options.ts';
import { replay } from '../../replay/replay.ts';
import { loadScenario } from '../../scenario/load.ts';
import { parseOption } from '../../scenario/parse-option.ts';
import { defineCommand } from '../command.ts';
import { followLogs, passOutputOn } from '../guest-output.ts';
import { inspectReplay } from '../inspect.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { JOBS, JSON_OUTPUT, RUN, RUNNING, text, VERBOSE } from '../options.ts';
import { answer, printable, say } from '../output.ts';
import { Progress } from '../progress.ts';
import { describeFinding } from '../replay-summary.ts';
import { openForRerun } from '../stored-run.ts';
import { summarise } from '../summary.ts';
import { runScenario } from './run.ts';

export const replayCommand = defineCommand({
  syntax: 'replay <run>',
  summary: 'Run a run folder again, and compare digests',
  accepts: {
    ...RUN,
    ...RUNNING,
    ...JSON_OUTPUT,
    ...VERBOSE,
    budget: text('After a change, the most wall time to search around the failure for [default: no limit]'),
    ...JOBS,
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
    const progress = new Progress();
    const replayed = await replay(stored, {
      out: options.out,
      extensions: showing,
      budgetMs: parseOption('budget', options.budget, parseBudgetMs) ?? Infinity,
      jobs: parseOption('jobs', options.jobs, parseCount) ?? availableParallelism(),
      signal: abortOnInterrupt(),
      showProgress: (tally, planned) =>
        progress.show(() => `tried ${tally.runs} of ${planned} runs around the failure`),
    }).finally(() => progress.stop());
    const { run, finding, changes, search } = replayed;
    const { verdict } = search ?? run.result;
    const showsRun = !search || search.failure;
    const said = describeFinding(replayed, stored).map(printable);
    const lines = [...(showsRun ? summarise(run, search !== undefined) : []), ...said];
    const reason = showsRun ? run.result.reason : search.lacks.join('; ') || 'the failure is gone';
    const found = { verdict, reason, folder: run.folder, finding, changes, tried: 1 + (search?.tally.runs ?? 0) };
    if (passesOutput) say(lines.join('\n'));
    else answer(options, { ...resultToFile(run.result), ...found }, lines);
    return finding === 'diverged' ? EXIT.diverged : EXIT[verdict];
  },
});
