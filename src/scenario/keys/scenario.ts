// The one definition of the file format. The build derives schema/scenario.schema.json and the validator from it.
import { resolve } from 'node:path';
import { ifDefined } from '../../base/defined.ts';
import { CHECKS_NOTATION } from '../../checks/keys.ts';
import { NETWORK_KEYS } from '../../spec/conditions.ts';
import { DEFAULT_SPIN_LIMIT_NS, DEFAULT_UNTIL_NS } from '../../spec/defaults.ts';
import { formatDuration } from '../../spec/duration.ts';
import {
  type Keys,
  keyWithDefault,
  objectOf,
  optionalKey,
  refinedKey,
  writeKeys,
  type WrittenObject,
} from '../../spec/keys.ts';
import {
  delay,
  listOf,
  mapSchema,
  oneOf,
  oneOrMore,
  path,
  positiveDelay,
  refined,
  scalar,
  type Schema,
  seedNotation,
  setOf,
  text,
  textSchema,
  truth,
  whole,
} from '../../spec/notations.ts';
import { type NetworkSpec, PACES, type Scenario } from '../../spec/scenario.ts';
import { formatStartTime, parseStartTime } from '../../spec/start-time.ts';
import { servicesOffset } from '../../spec/subnet.ts';
import { parseUntil } from '../../spec/values.ts';
import { chaosKey } from './chaos.ts';
import { NODE_PORT } from './container.ts';
import { EVENTS } from './events.ts';
import { ALLOW, PUBLISH } from './live.ts';
import { HOSTS } from './names.ts';
import { NODES } from './nodes.ts';

const LIMIT = scalar(delay('The limit on virtual time, or "never"').schema, parseUntil, (untilNs = 0n) =>
  formatDuration(untilNs),
);
const UNTIL = refinedKey(optionalKey('until', LIMIT), (untilNs, file) =>
  file.get('until') ? untilNs : DEFAULT_UNTIL_NS,
);

const NETWORK = refined(objectOf(NETWORK_KEYS), (network, field, { nodes }): NetworkSpec => {
  // The observer's machine takes an address too.
  const room = network.subnet ? servicesOffset(network.subnet) - 1 : Infinity;
  if (nodes.length > room) field.fail(`its subnet has room for ${room} nodes; use a larger one`);
  return { loopback: false, ...network };
});
const START_TIME = scalar(
  textSchema('The wall clock at time zero: an ISO date, or "now"'),
  parseStartTime,
  formatStartTime,
);

const SCENARIO_KEYS: Keys<Scenario> = {
  name: keyWithDefault('name', text("By default the file's name"), 'scenario'),
  description: optionalKey('description', scalar({ type: 'string' }, String)),
  seed: optionalKey('seed', seedNotation('An unsigned 64-bit integer')),
  bootSeed: optionalKey('boot_seed', seedNotation('The seed before the reseed event')),
  threadOrder: keyWithDefault('thread_order', whole('Changes only which thread runs next', 0), 0),
  pace: keyWithDefault('pace', oneOf('pace', PACES, '"even" keeps every call as fast as its neighbours'), 'varied'),
  startTimeNs: optionalKey('start_time', START_TIME),
  untilNs: UNTIL,
  spinLimitNs: keyWithDefault(
    'spin_limit',
    positiveDelay('CPU time that a guest may spend without a call'),
    DEFAULT_SPIN_LIMIT_NS,
  ),
  inheritEnv: keyWithDefault('inherit_env', truth("Pass the user's environment on"), false),
  nodes: NODES,
  network: keyWithDefault('network', NETWORK, { loopback: false }),
  hosts: HOSTS,
  volumes: keyWithDefault('volumes', setOf(path('A folder'), 'Folders that all nodes share'), []),
  writeThrough: keyWithDefault('write_through', setOf(path('A path'), "Paths whose writes reach the host's disk"), []),
  live: optionalKey('live', truth("true publishes every listening port on the host's loopback, and false none")),
  publish: PUBLISH,
  allow: ALLOW,
  events: keyWithDefault('events', EVENTS, []),
  chaos: chaosKey(UNTIL),
  checks: optionalKey('checks', CHECKS_NOTATION),
  remarks: optionalKey('remarks', listOf(text('A remark'), 'What Weft says before each run')),
};

/** A key that is written, and of which nothing is left once the file is loaded. */
const passingKey = (name: string, schema: Schema) =>
  optionalKey(
    name,
    scalar(schema, () => undefined),
  );

export const SCENARIO = objectOf<Scenario & { $schema?: undefined; compose?: undefined; standIns?: undefined }>(
  {
    $schema: passingKey('$schema', textSchema('For editors')),
    compose: passingKey('compose', oneOrMore(listOf(text('A Compose file'), 'Compose files, in order', 1)).schema),
    standIns: passingKey('stand_ins', mapSchema(NODE_PORT, 'Such as { "https://api.example.com": "fake:8080" }')),
    ...SCENARIO_KEYS,
  },
  'A Weft scenario',
);

/**
 * A JSON value that loads back to an equal scenario. With `baseDir`, the folder that the file will be in, paths are
 * relative to it; without, they are absolute.
 */
export function scenarioToValue(scenario: Scenario, baseDir?: string): WrittenObject {
  const written = writeKeys(SCENARIO_KEYS, scenario, { nodes: scenario.nodes, baseDir: ifDefined(baseDir, resolve) });
  return structuredClone({ ...written, until: written.until ?? 'never' });
}
