// The one definition of the file format. The build derives schema/scenario.schema.json and the validator from it.
import { type Static, Type } from '@sinclair/typebox';
import { DISK_KEYS, NETWORK_KEYS } from '../../spec/conditions.ts';
import { checksFormat } from './checks.ts';
import { eventFormat } from './event.ts';
import { either, flag, keyed, list, map, node, object, optional, text, time, whole, wide, word } from './parts.ts';

const MOST_NODES = 250;

const nodeFormat = object(
  {
    node_id: optional(whole('Its number; by default its position', 0)),
    name: optional(text('Its host name')),
    program: text('The program to run, such as "node"'),
    args: optional(list(word, 'Its arguments, such as ["server.js"]')),
    env: optional(map(word, 'Environment variables')),
    cwd: optional(text('Its working directory')),
    workload: optional(flag('It drives and judges the run')),
    start_after: optional(list(text('"NODE:PORT"'), 'Ports that must listen first, such as ["db:6379"]')),
    restart: optional(time('The delay before it starts again after dying by itself')),
  },
  'One simulated machine',
);

const chaosKinds = list(
  text('A kind of fault, or "all"'),
  'Kinds of fault for the seed to schedule, such as ["kill"]',
  1,
);

export const scenarioFormat = object(
  {
    $schema: optional(text('For editors')),
    name: optional(text("By default the file's name")),
    description: optional(Type.String()),
    seed: optional(wide('An unsigned 64-bit integer')),
    boot_seed: optional(wide('The seed before the reseed event')),
    thread_order: optional(whole('Changes only which thread runs next', 0)),
    start_time: optional(text('The wall clock at time zero: an ISO date, or "now"')),
    until: optional(time('The limit on virtual time, or "never"')),
    spin_limit: optional(time('CPU time that a guest may spend without a call')),
    inherit_env: optional(flag("Pass the user's environment on")),
    nodes: Type.Array(nodeFormat, {
      minItems: 1,
      maxItems: MOST_NODES,
      description: 'The machines, such as [{ "program": "node", "args": ["app.js"] }]',
    }),
    network: optional(keyed(NETWORK_KEYS)),
    filesystem: optional(map(keyed(DISK_KEYS), 'Disk settings by node, or "*" for all')),
    time_skew: optional(map(time('The offset'), 'Wall-clock offsets by node, or "*" for all')),
    hosts: optional(map(either(node, list(node, 'Several nodes', 1)), 'More host names')),
    volumes: optional(list(text('A folder'), 'Folders that all nodes share')),
    write_through: optional(list(text('A path'), "Paths whose writes reach the host's disk")),
    live: optional(flag("true publishes every listening port on the host's loopback, and false none")),
    publish: optional(list(text('"NODE:PORT" or "HOST-PORT:NODE:PORT"'), "Ports to open on the host's loopback")),
    allow: optional(list(text('"HOST:PORT"'), 'Real services that guests may connect to')),
    events: optional(list(eventFormat, 'Faults at given times or calls')),
    chaos: optional(
      either(
        chaosKinds,
        object({
          kinds: chaosKinds,
          nodes: optional(list(node, 'The nodes that faults may hit', 1)),
          until: optional(time('When every fault has healed')),
        }),
      ),
    ),
    checks: optional(checksFormat),
  },
  'A Weft scenario',
);

export const SCENARIO_FORMATS = { scenario: scenarioFormat };

export type ScenarioFile = Static<typeof scenarioFormat>;
export type NodeFile = Static<typeof nodeFormat>;
