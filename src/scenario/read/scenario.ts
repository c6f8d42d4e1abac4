import { resolve } from 'node:path';
import { defined, ifDefined } from '../../base/defined.ts';
import { NETWORK_KEYS } from '../../spec/conditions.ts';
import { DEFAULT_SPIN_LIMIT_NS, DEFAULT_UNTIL_NS } from '../../spec/defaults.ts';
import { parsePositiveDelay } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import { readKeys } from '../../spec/keys.ts';
import type { Scenario } from '../../spec/scenario.ts';
import { parseStartTime } from '../../spec/start-time.ts';
import { parseSeed, parseUntil } from '../../spec/values.ts';
import type { ScenarioFile } from '../format/scenario.ts';
import { readChaos } from './chaos.ts';
import { readChecks } from './checks.ts';
import { readEvents } from './events.ts';
import { readHosts } from './names.ts';
import { readNodes } from './nodes.ts';
import { readOutside } from './outside.ts';

/** Gives meaning to a file of the right shape: parses its specs, resolves its names and fills in the defaults. */
export function readScenario(file: Field<ScenarioFile>, baseDir: string, defaultName: string): Scenario {
  const nodes = readNodes(file, baseDir);
  const hosts = readHosts(file, nodes);
  const until = file.get('until');
  const network = file.get('network');
  const untilNs = until ? until.read(parseUntil) : DEFAULT_UNTIL_NS;
  const paths = (written: string[] = []) => [...new Set(written.map((path) => resolve(baseDir, path)))];
  return defined({
    name: file.value.name ?? defaultName,
    description: file.value.description,
    seed: file.get('seed')?.read(parseSeed),
    bootSeed: file.get('boot_seed')?.read(parseSeed),
    threadOrder: file.value.thread_order ?? 0,
    startTimeNs: file.get('start_time')?.read(parseStartTime),
    untilNs,
    spinLimitNs: file.get('spin_limit')?.read(parsePositiveDelay) ?? DEFAULT_SPIN_LIMIT_NS,
    inheritEnv: file.value.inherit_env ?? false,
    nodes,
    network: { loopback: false, ...(network && readKeys(NETWORK_KEYS, network, nodes)) },
    hosts,
    ...readOutside(file, { nodes, hosts }),
    volumes: paths(file.value.volumes),
    writeThrough: paths(file.value.write_through),
    events: readEvents(file.get('events')?.items() ?? [], nodes, baseDir),
    chaos: ifDefined(file.get('chaos'), (chaos) => readChaos(chaos, nodes, untilNs)),
    checks: ifDefined(file.get('checks'), (checks) => readChecks(checks, nodes, baseDir)),
  });
}
