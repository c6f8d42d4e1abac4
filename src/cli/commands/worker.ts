import { availableParallelism } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { work } from '../../queue/worker.ts';
import { loadScenario } from '../../scenario/load.ts';
import { parseOption } from '../../scenario/options.ts';
import { abortOnInterrupt } from '../interrupt.ts';
import { parseCount } from '../options.ts';
import { EXIT, printable, say } from '../output.ts';

export async function workerCommand(options: {
  queue: string;
  scenarios?: string[];
  jobs?: string;
  projectPath?: string;
}): Promise<number> {
  const { queue: url, scenarios = [], projectPath } = options;
  if (projectPath !== undefined && !isAbsolute(projectPath))
    throw new UsageError("--project-path: name the absolute path that this folder has on the hunt's machine");
  // A mistake in one is better told now than when a hunt comes.
  scenarios.forEach(loadScenario);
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
}
