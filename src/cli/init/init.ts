// Writes a scenario for a project, after seeing in trial runs what its command does.
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { packagePath } from '../../base/package-path.ts';
import { listeners } from '../../net/network.ts';
import { setupFor } from '../../record/surroundings.ts';
import { resultOf, type RunResult } from '../../run/result.ts';
import { Run } from '../../run/run.ts';
import { withSeeds } from '../../run/schedule.ts';
import { scenarioFromValue } from '../../scenario/load.ts';
import {
  CLIENT_FILE,
  commandDraft,
  type Draft,
  localServerDraft,
  nodeFor,
  ON_EVERY_ADDRESS,
  serverDraft,
} from './drafts.ts';

export const SCENARIO_FILE = 'weft.json';
const SCHEMA = './node_modules/weft/schema/scenario.schema.json';

export interface Initialised {
  written: string[];
  /** Of the written scenario, without its faults. */
  trial: RunResult;
}

function tryOut(file: object, folder: string): Promise<{ result: RunResult; port: number | undefined }> {
  const schedule = withSeeds({ ...scenarioFromValue(file, folder), seed: 1n, chaos: undefined });
  const run = Run.start(schedule, setupFor(schedule, { notice() {} }, []), []);
  return run.complete(() => {
    const port = listeners(run.state.world.network).find(({ fixedPort }) => fixedPort)?.port;
    return { result: resultOf(run), port };
  });
}

/** The first that passes, or else the first, for the user to mend. */
async function choose(drafts: Draft[], folder: string): Promise<{ draft: Draft; trial: RunResult }> {
  const tried = [];
  for (const draft of drafts) {
    const { result: trial } = await tryOut(draft, folder);
    if (trial.verdict === 'passed') return { draft, trial };
    tried.push({ draft, trial });
  }
  return tried[0]!;
}

export async function init(folder: string, command: string[]): Promise<Initialised> {
  const scenarioPath = join(folder, SCENARIO_FILE);
  const clientPath = join(folder, CLIENT_FILE);
  if (existsSync(scenarioPath)) throw new UsageError(`${SCENARIO_FILE} exists; edit it, or remove it to start again`);

  const alone = await tryOut({ nodes: [{ ...nodeFor(command), env: ON_EVERY_ADDRESS }], until: '30s' }, folder);
  const port = alone.result.end === 'exit' ? undefined : alone.port;
  const writesClient = port !== undefined && !existsSync(clientPath);
  if (writesClient) copyFileSync(packagePath('templates', CLIENT_FILE), clientPath);
  const drafts = port ? [serverDraft(command, port), localServerDraft(command, port)] : [commandDraft(command)];
  const { draft, trial } = await choose(drafts, folder);

  const { description, nodes, network, chaos, until } = draft;
  const file = { $schema: SCHEMA, name: basename(folder), description, nodes, network, chaos, until };
  writeFileSync(scenarioPath, `${JSON.stringify(file, null, 2)}\n`, { flag: 'wx' });
  return { written: [SCENARIO_FILE, ...(writesClient ? [CLIENT_FILE] : [])], trial };
}
