// Writes a scenario for a project, after seeing in trial runs what it does.
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { packagePath } from '../../base/package-path.ts';
import { listeners } from '../../net/network.ts';
import { setupFor } from '../../record/surroundings.ts';
import { resultOf, type RunResult } from '../../run/result.ts';
import { Run } from '../../run/run.ts';
import { withSeeds } from '../../run/schedule.ts';
import { QUIET_NPM } from '../../scenario/compose/dockerfile.ts';
import { readProject } from '../../scenario/compose/project.ts';
import { scenarioFromValue } from '../../scenario/load.ts';
import { SECOND } from '../../timeline/time.ts';
import {
  CLIENT_FILE,
  commandDraft,
  type Draft,
  localServerDraft,
  nodeFor,
  ON_EVERY_ADDRESS,
  serverDraft,
  stackClientDraft,
  stackTestsDraft,
  STAND_IN_FILE,
  withStandIns,
} from './drafts.ts';
import type { Subject } from './project-command.ts';

export const SCENARIO_FILE = 'weft.json';
const SCHEMA = './node_modules/weft/schema/scenario.schema.json';
const PUBLIC_NAME = /^([\w-]+\.)+[a-z]{2,}$/;
/** Those of databases and brokers, and of Node's debugger. */
const NO_HTTP_PORTS = [1433, 1883, 2181, 3306, 4222, 5432, 5672, 6379, 9092, 9229, 11211, 27017];

interface Trial {
  result: RunResult;
  port: number | undefined;
  /** The hosts outside the simulation that guests tried. */
  missed: string[];
  /** Whole seconds until the last workload started. */
  waitSeconds: bigint;
}

export interface Initialised {
  written: string[];
  /** Of the written scenario, without its faults. */
  trial: RunResult;
  missed: string[];
  drafted: string[];
  remarks: string[];
}

function tryOut(file: object, folder: string): Promise<Trial> {
  const schedule = withSeeds({ ...scenarioFromValue(file, folder), seed: 1n, chaos: undefined });
  const setup = setupFor(schedule, { notice() {} }, []);
  return Run.start(schedule, { ...setup, environment: { ...setup.environment, ...QUIET_NPM } }, []).complete((run) => {
    const { network, nodes } = run.state.world;
    const port = listeners(network).find(({ fixedPort }) => fixedPort)?.port;
    const startsNs = nodes.flatMap(({ spec, life }) => (spec.workload ? life.startedNs : []));
    return { result: resultOf(run), port, missed: [...network.missed], waitSeconds: (startsNs[0] ?? 0n) / SECOND };
  });
}

async function draftsFor({ command, compose }: Subject, folder: string): Promise<Draft[]> {
  if (compose && command) return [stackTestsDraft(compose, command)];
  if (compose) {
    const services = Object.entries(readProject([join(folder, compose)]).project.services);
    const urls = services
      .sort(([, a], [, b]) => Number(!a.build) - Number(!b.build))
      .flatMap(([name, { ports = [] }]) =>
        ports.flatMap(({ target }) => (NO_HTTP_PORTS.includes(target) ? [] : `http://${name}:${target}/`)),
      );
    if (urls.length > 0) return urls.slice(0, 3).map((url) => stackClientDraft(compose, url));
    throw new UsageError(
      `${compose} publishes no port for HTTP; name what is to use the stack, as in: weft init -- npm test`,
    );
  }
  const { result, port } = await tryOut(
    { nodes: [{ ...nodeFor(command!), env: ON_EVERY_ADDRESS }], until: '30s' },
    folder,
  );
  return port && result.end !== 'exit'
    ? [serverDraft(command!, port), localServerDraft(command!, port)]
    : [commandDraft(command!)];
}

/** The first that passes, or else the one that got furthest, for the user to mend. */
async function choose(drafts: Draft[], folder: string): Promise<{ draft: Draft; trial: Trial }> {
  const tried = [];
  for (const draft of drafts) {
    const trial = await tryOut(draft, folder);
    if (trial.result.verdict === 'passed') return { draft, trial };
    tried.push({ draft, trial });
  }
  return tried.find(({ trial }) => trial.result.reason.includes('every request')) ?? tried[0]!;
}

export async function init(folder: string, subject: Subject): Promise<Initialised> {
  const scenarioPath = join(folder, SCENARIO_FILE);
  if (existsSync(scenarioPath)) throw new UsageError(`${SCENARIO_FILE} exists; edit it, or remove it to start again`);
  const written = [SCENARIO_FILE];
  function provide(name: string): void {
    if (existsSync(join(folder, name))) return;
    copyFileSync(packagePath('templates', name), join(folder, name));
    written.push(name);
  }

  const drafts = await draftsFor(subject, folder);
  // A missing image must be told before anything is written.
  const { remarks = [] } = scenarioFromValue(drafts[0], folder);
  if (JSON.stringify(drafts).includes(CLIENT_FILE)) provide(CLIENT_FILE);
  let { draft, trial } = await choose(drafts, folder);
  const { missed } = trial;
  const drafted = missed.filter((host) => PUBLIC_NAME.test(host));
  if (drafted.length > 0) {
    provide(STAND_IN_FILE);
    ({ draft, trial } = await choose([withStandIns(draft, drafted)], folder));
  }

  const { description, compose, nodes, stand_ins, network, until } = draft;
  const chaos = { ...draft.chaos, until: `${BigInt(parseInt(draft.chaos.until)) + trial.waitSeconds}s` };
  const file = {
    $schema: SCHEMA,
    name: basename(folder),
    description,
    compose,
    nodes,
    stand_ins,
    network,
    chaos,
    until,
  };
  writeFileSync(scenarioPath, `${JSON.stringify(file, null, 2)}\n`, { flag: 'wx' });
  return { written, trial: trial.result, missed: [...new Set([...missed, ...trial.missed])], drafted, remarks };
}
