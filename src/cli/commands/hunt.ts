import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { STDIN } from '../../base/read-text.ts';
import { type Hunt, hunt, type HuntOptions, huntToFile } from '../../hunt/hunt.ts';
import type { RecordOptions } from '../../hunt/record.ts';
import type { Tally } from '../../hunt/tally.ts';
import { scenarioFromCommand } from '../../scenario/command.ts';
import { loadScenario } from '../../scenario/load.ts';
import { applyOptions, parseOption, type RunOptions } from '../../scenario/options.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { junitReport } from '../junit.ts';
import { parseBudgetMs, parseCount, parseSeeds } from '../options.ts';
import { answer, EXIT, printable } from '../output.ts';
import { Progress } from '../progress.ts';
import { counted, type Display, summariseShrunk } from '../summary.ts';
import { searchOnQueue } from '../../queue/search.ts';

export interface HuntCommandOptions extends RunOptions, RecordOptions, Display {
  scenario?: string;
  seeds?: string;
  budget?: string;
  jobs?: string;
  match?: string;
  keepGoing?: boolean;
  crashPoints?: boolean;
  snapshots?: boolean;
  shrink?: boolean;
  junit?: string;
  queue?: string;
}

function scenarioOf(command: string[], options: HuntCommandOptions): Scenario {
  if ((options.scenario === undefined) === (command.length === 0)) {
    throw new UsageError('name either a scenario, or a command after "--"');
  }
  if (options.scenario !== undefined) return applyOptions(loadScenario(options.scenario), options);
  return scenarioFromCommand(command, process.cwd(), { ...options, until: options.until ?? '1h' });
}

function queuedSearch(options: HuntCommandOptions): HuntOptions['search'] {
  const { queue: url, scenario, jobs } = options;
  if (url === undefined) return undefined;
  if (scenario === undefined || scenario === STDIN)
    throw new UsageError('--queue needs a scenario file that workers have too, since they never run a command from it');
  if (jobs !== undefined) throw new UsageError('with --queue, give --jobs to each `weft worker`');
  const queued = { url, scenarioPath: resolve(scenario), options };
  return (search) => searchOnQueue(search, queued);
}

function counts({ runs, failures, inconclusive, others }: Tally, elapsedMs: number): string {
  const without = others > 0 ? `, ${others} failed without the symptom` : '';
  return `${counted(runs, 'seed')} in ${(elapsedMs / 1000).toFixed(1)}s: ${failures} failed, ${inconclusive} inconclusive${without}`;
}

function summariseHunt({ tally, searchMs, failure }: Hunt, scenario: Scenario, options: HuntCommandOptions): string[] {
  const fired = [...tally.fired].map(([kind, count]) => `${kind} ${count}`).join(', ');
  const hint = scenario.chaos || options.crashPoints ? '' : ' (--chaos KINDS asks for some)';
  const causes = tally.sortedCauses.map(
    ({ count, first }) => `  ${counted(count, 'seed')}, from seed ${first.seed}: ${first.reason}`,
  );
  const whyInconclusive = tally.inconclusiveReason ?? 'no run finished; raise --budget';
  return [
    `tried ${counts(tally, searchMs)}`,
    `faults fired: ${fired || `none${hint}`}`,
    ...(tally.neverHeld.length > 0 ? [`"sometimes" assertions that never held: ${tally.neverHeld.join(', ')}`] : []),
    ...[...tally.open].map(([known, count]) => `known and still open, in ${counted(count, 'seed')}: ${known}`),
    ...(options.keepGoing && causes.length > 0 ? ['causes:', ...causes] : []),
    ...(failure ? ['', ...summariseShrunk(failure)] : []),
    ...(failure ? [] : [tally.verdict === 'passed' ? 'passed: no failure found' : `inconclusive: ${whyInconclusive}`]),
  ].map(printable);
}

export async function huntCommand(command: string[], options: HuntCommandOptions): Promise<number> {
  if (options.seed !== undefined && options.seeds !== undefined)
    throw new UsageError('give --seed or --seeds, not both');
  const scenario = scenarioOf(command, options);
  const seeds = parseOption('seeds', options.seeds ?? (options.seed && `${options.seed}..${options.seed}`), parseSeeds);
  const [startMs, progress] = [performance.now(), new Progress()];
  const found = await hunt(scenario, {
    ...options,
    seeds,
    budgetMs: parseOption('budget', options.budget, parseBudgetMs),
    jobs: parseOption('jobs', options.jobs, parseCount),
    search: queuedSearch(options),
    signal: abortOnInterrupt(),
    notice: (text) => progress.say(printable(text)),
    watch: (tally, phase) =>
      progress.show(() =>
        phase === 'searching'
          ? counts(tally, performance.now() - startMs)
          : `shrinking seed ${tally.sortedCauses[0]!.first.seed}`,
      ),
  }).finally(() => progress.stop());

  const summary = summariseHunt(found, scenario, options);
  answer(options, huntToFile(found), summary);
  if (options.junit !== undefined) {
    mkdirSync(dirname(options.junit), { recursive: true });
    writeFileSync(options.junit, junitReport(scenario.name, found, summary));
  }
  return EXIT[found.tally.verdict];
}
