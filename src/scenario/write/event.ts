import { ifDefined } from '../defined.ts';
import { formatDuration } from '../duration.ts';
import type { ActionFile, EventFile } from '../format/event.ts';
import type { Action, EventSpec } from '../scenario.ts';
import { writeDiskFaults, writeLinkQuality } from './faults.ts';
import { type Spelling, writeTime } from './spelling.ts';

export function writeEvent({ id, trigger, action, forNs, untilNs }: EventSpec, spell: Spelling): EventFile {
  const when =
    'atNs' in trigger
      ? { at: formatDuration(trigger.atNs) }
      : { on: { ...trigger.on, node: spell.node(trigger.on.node), path: ifDefined(trigger.on.path, spell.path) } };
  return { id, ...when, for: writeTime(forNs), until: writeTime(untilNs), action: writeAction(action, spell) };
}

function writeAction(action: Action, spell: Spelling): ActionFile {
  const { type } = action;
  const node = 'node' in action ? ifDefined(action.node, spell.node) : undefined;
  switch (type) {
    case 'crash': {
      const nodes = action.nodes.map(spell.node);
      const target = nodes.length === 1 ? { node: nodes[0] } : { nodes };
      return { type, ...target, mode: action.mode, restart_skew: writeTime(action.restartSkewNs) };
    }
    case 'stop':
      return { type, node, grace: writeTime(action.graceNs), restart_skew: writeTime(action.restartSkewNs) };
    case 'start':
      return { type, node, skew: writeTime(action.skewNs) };
    case 'pause':
      return { type, node };
    case 'activate_partition':
      return { type, spec: action.links.spec };
    case 'degrade':
      return { type, links: action.links?.spec, ...writeLinkQuality(action), jitter: writeTime(action.jitterNs) };
    case 'split':
      return { type, links: action.links?.spec };
    case 'reset':
      return { type, node, port: action.port, mode: action.mode };
    case 'blackhole':
      return { type, node, port: action.port };
    case 'dns':
      return { type, node, failure: action.failure, delay: writeTime(action.delayNs) };
    case 'clock_step':
      return { type, node, by: formatDuration(action.byNs) };
    case 'clock_drift':
      return { type, node, parts_per_million: action.partsPerMillion };
    case 'disk':
      return { type, node, ...writeDiskFaults(action) };
    case 'clear_partition':
    case 'reseed':
      return { type };
  }
}
