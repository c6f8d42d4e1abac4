import { availableParallelism } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { parseCount } from '../../hunt/options.ts';
import { work } from '../../queue/worker.ts';
import { loadScenario } from '../../scenario/load.ts';
import { parseOption } from '../../scenario/parse-option.ts';
import { defineCommand } from '../command.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { JOBS, text } from '../options.ts';
import { printable, say } from '../output.ts';

export const workerCommand = defineCommand({
  syntax: 'worker [scenarios..]',
  summary: 'Take seeds from a shared queue, for the project in this folder',
  accepts: {
    scenarios: { type: 'string', array: true, describe: 'Only these [default: any in the project]' },
    queue: { ...text('The URL of the Redis server that hunts use'), demandOption: true },
    ...JOBS,
    'project-path': text("This folder's path on the hunt's machine, if it is another"),
  },
  examples: [['weft worker --queue redis://ci-redis:6379']],
  runsGuests: true,
  async perform(options) {
    const { queue: url, scenarios = [], projectPath } = options;
    if (projectPath !== undefined && !isAbsolute(projectPath)) {
      throw new UsageError("--project-path: name the absolute path that this folder has on the hunt's machine");
    }
    // A mistake in one is better told now than when a hunt comes.
    for (const path of scenarios) loadScenario(path);
    const folder = process.cwd();
    const rootMap = projectPath === undefined ? undefined : { guest: resolve(projectPath), host: folder };
    await work({
      url,
      project: { folder, scenarios: scenarios.map((path) => resolve(path)), rootMap },
      jobs: parseOption('jobs', options.jobs, parseCount) ?? availableParallelism(),
      signal: abortOnInterrupt(),
      notice: (text) => say(printable(text)),
    });
    return EXIT.passed;
  },
});
