import { isAbsolute, resolve } from 'node:path';
import { ifDefined } from '../base/defined.ts';
import { DISK_KEYS, NETWORK_KEYS } from '../spec/conditions.ts';
import { formatDuration } from '../spec/duration.ts';
import { formatHostPort } from '../spec/host-port.ts';
import { writeKeys } from '../spec/keys.ts';
import type { NodeSpec, Scenario } from '../spec/scenario.ts';
import { formatStartTime } from '../spec/start-time.ts';
import type { NodeFile, ScenarioFile } from './format/scenario.ts';
import { writeChecks } from './write/checks.ts';
import { writeEvent } from './write/event.ts';
import { type Spelling, spellingFor, writeTime } from './write/spelling.ts';

/**
 * A JSON value that loads back to an equal scenario. With `baseDir`, the folder that the file will be in, paths are
 * relative to it; without, they are absolute.
 */
export function scenarioToValue(scenario: Scenario, baseDir?: string): ScenarioFile {
  const { nodes, network, chaos, checks } = scenario;
  const spell = spellingFor(nodes, ifDefined(baseDir, resolve));
  const skewed = nodes.filter((node) => node.skewNs !== 0n);
  const file: ScenarioFile = {
    name: scenario.name,
    description: scenario.description,
    seed: scenario.seed?.toString(),
    boot_seed: scenario.bootSeed?.toString(),
    thread_order: scenario.threadOrder,
    start_time: ifDefined(scenario.startTimeNs, formatStartTime),
    until: writeTime(scenario.untilNs) ?? 'never',
    spin_limit: formatDuration(scenario.spinLimitNs),
    inherit_env: scenario.inheritEnv,
    nodes: nodes.map((node) => writeNode(node, spell)),
    network: writeKeys(NETWORK_KEYS, network, nodes),
    filesystem: Object.fromEntries(nodes.map(({ name, disk }) => [name, writeKeys(DISK_KEYS, disk, nodes)])),
    time_skew: Object.fromEntries(skewed.map((node) => [node.name, formatDuration(node.skewNs)])),
    hosts: Object.fromEntries(Object.entries(scenario.hosts).map(([name, targets]) => [name, targets.map(spell.node)])),
    volumes: scenario.volumes.map(spell.path),
    write_through: scenario.writeThrough.map(spell.path),
    live: scenario.live,
    publish: scenario.publish?.map(({ hostPort, node, port }) => `${hostPort}:${spell.node(node)}:${port}`),
    allow: scenario.allow?.map(formatHostPort),
    events: scenario.events.map((event) => writeEvent(event, spell)),
    chaos: chaos && { kinds: chaos.kinds, nodes: chaos.nodes.map(spell.node), until: formatDuration(chaos.untilNs) },
    checks: checks && writeChecks(checks, spell),
  };
  // Drops the undefined keys, and shares nothing with the scenario.
  return JSON.parse(JSON.stringify(file)) as ScenarioFile;
}

function writeNode(node: NodeSpec, spell: Spelling): NodeFile {
  // A program that is relative to `cwd` is read as such only beside an absolute `cwd`.
  const startsAtCwd = node.program.includes('/') && !isAbsolute(node.program);
  const cwd = startsAtCwd ? node.cwd : spell.path(node.cwd);
  const canMove = !isAbsolute(cwd) && isAbsolute(node.program) && resolve(node.program) === node.program;
  return {
    node_id: node.id,
    name: node.name,
    program: canMove ? spell.path(node.program) : node.program,
    args: node.args,
    env: node.env,
    cwd,
    workload: node.workload,
    start_after: node.startAfter.map((listener) => `${spell.node(listener.node)}:${listener.port}`),
    restart: writeTime(node.restartNs),
  };
}
