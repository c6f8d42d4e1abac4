import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { STDIN } from '../../base/read-text.ts';
import { explain } from '../../explain/explain.ts';
import { openStoredRun } from '../../folder/stored.ts';
import { type Hunt, hunt, type HuntOptions, huntToFile } from '../../hunt/hunt.ts';
import { readHuntOptions } from '../../hunt/options.ts';
import { searchOnQueue } from '../../queue/search.ts';
import { scenarioFromCommand } from '../../scenario/command.ts';
import { loadScenario } from '../../scenario/load.ts';
import { applyOptions } from '../../scenario/options.ts';
import type { Scenario } from '../../spec/scenario.ts';
import { defineCommand, type Given } from '../command.ts';
import { describeProgress, summariseHunt } from '../hunt-summary.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { requireJunitPlace, writeJunit } from '../junit.ts';
import { HUNTING, JSON_OUTPUT, RUNNING, SCENARIO, SHAPING, text } from '../options.ts';
import { answer, printable } from '../output.ts';
import { Progress } from '../progress.ts';

const EXPLAINING_MS = { least: 4000, most: 14_000 };

const ACCEPTED = {
  scenario: { ...SCENARIO.scenario, demandOption: false },
  ...SHAPING,
  ...RUNNING,
  ...JSON_OUTPUT,
  ...HUNTING,
  queue: text('Let workers try the seeds, through the Redis server at this URL'),
  junit: text('Also write the result to this file, as JUnit XML'),
} as const;

function scenarioOf(command: string[], options: Given<typeof ACCEPTED>): Scenario {
  if ((options.scenario === undefined) === (command.length === 0)) {
    throw new UsageError('name either a scenario, or a command after "--"');
  }
  if (options.scenario !== undefined) return applyOptions(loadScenario(options.scenario), options);
  return scenarioFromCommand(command, process.cwd(), { ...options, until: options.until ?? '1h' });
}

function queuedSearch(options: Given<typeof ACCEPTED>): HuntOptions['search'] {
  const { queue: url, scenario, jobs } = options;
  if (url === undefined) return undefined;
  if (scenario === undefined || scenario === STDIN) {
    throw new UsageError('--queue needs a scenario file that workers have too, since they never run a command from it');
  }
  if (jobs !== undefined) throw new UsageError('with --queue, give --jobs to each `weft worker`');
  const queued = { url, scenarioPath: resolve(scenario), options };
  return (search) => searchOnQueue(search, queued);
}

/** A hunt that took long has a world that is slow to boot. */
function explainFailure({ failure, wallMs }: Hunt, signal: AbortSignal) {
  const budgetMs = Math.min(EXPLAINING_MS.most, Math.max(EXPLAINING_MS.least, wallMs / 2));
  return failure && explain(openStoredRun(failure.folder, { notice() {} }), budgetMs, signal, EXPLAINING_MS.most);
}

export const huntCommand = defineCommand({
  syntax: 'hunt [scenario]',
  summary: 'Try many seeds, stop at the first failure and shrink it',
  usage: 'weft hunt SCENARIO [options]\nweft hunt [options] -- COMMAND...',
  accepts: ACCEPTED,
  examples: [
    ['weft hunt cluster.json --budget 5m'],
    ['weft hunt --chaos flaky --keep-going -- npm test'],
    ['weft hunt --chaos reset,latency -- node test.js'],
  ],
  takesGuestCommand: true,
  runsGuests: true,
  async perform(options, command) {
    if (options.seed !== undefined && options.seeds !== undefined) {
      throw new UsageError('give --seed or --seeds, not both');
    }
    const scenario = scenarioOf(command, options);
    if (options.junit !== undefined) requireJunitPlace(options.junit);
    const settings = readHuntOptions({ seeds: options.seed && `${options.seed}..${options.seed}`, ...options });
    const startMs = performance.now();
    const progress = new Progress();
    const signal = abortOnInterrupt();
    const found = await hunt(scenario, {
      ...settings,
      out: options.out,
      transport: options.transport,
      search: queuedSearch(options),
      signal,
      notice: (text) => progress.say(printable(text)),
      showProgress: (tally, phase) =>
        progress.show(() =>
          phase === 'searching'
            ? describeProgress(tally, performance.now() - startMs)
            : `shrinking seed ${tally.sortedCauses[0]?.reports[0].seed}, ${Math.round((performance.now() - startMs) / 1000)}s into the hunt`,
        ),
    }).finally(() => progress.stop());

    const explanation = settings.shrink === false || signal.aborted ? undefined : await explainFailure(found, signal);
    const summary = summariseHunt(found, scenario, { ...options, ...settings }, explanation);
    answer(options, { ...huntToFile(found), explanation }, summary);
    if (options.junit !== undefined) writeJunit(options.junit, scenario.name, found, summary);
    return EXIT[found.verdict];
  },
});
