import { DEFAULT_GRACE_NS } from '../defaults.ts';
import { parseDelay, parseOffset } from '../duration.ts';
import type { ActionFile } from '../format/event.ts';
import type { NodeNames } from '../node-reference.ts';
import type { Action } from '../scenario.ts';
import { readDiskFaults, readLinkQuality } from './faults.ts';
import type { Field } from './field.ts';
import { readLinks, readNodeList, readOptionalTarget, readTarget } from './references.ts';

export function readAction(anyAction: Field<ActionFile>, nodes: NodeNames): Action {
  const action = anyAction.value;
  switch (action.type) {
    case 'crash': {
      const field = anyAction.with(action);
      const several = field.get('nodes');
      if (several && readOptionalTarget(field, nodes) !== undefined) several.fail('give "node" or "nodes", not both');
      return {
        type: action.type,
        nodes: several ? readNodeList(several, nodes) : [readTarget(field, nodes)],
        mode: action.mode ?? 'power',
        restartSkewNs: field.get('restart_skew')?.read(parseOffset),
      };
    }
    case 'stop': {
      const field = anyAction.with(action);
      return {
        type: action.type,
        node: readTarget(field, nodes),
        graceNs: field.get('grace')?.read(parseDelay) ?? DEFAULT_GRACE_NS,
        restartSkewNs: field.get('restart_skew')?.read(parseOffset),
      };
    }
    case 'start': {
      const field = anyAction.with(action);
      return { type: action.type, node: readTarget(field, nodes), skewNs: field.get('skew')?.read(parseOffset) };
    }
    case 'pause':
      return { type: action.type, node: readTarget(anyAction.with(action), nodes) };
    case 'activate_partition':
      return { type: action.type, links: readLinks(anyAction.with(action).get('spec'), nodes)! };
    case 'degrade': {
      const field = anyAction.with(action);
      const quality = readLinkQuality(field);
      const jitterNs = field.get('jitter')?.read(parseDelay);
      if (jitterNs === undefined) needSome(field, quality, '"latency", "jitter", "loss" or "bandwidth"');
      return { type: action.type, links: readLinks(field.get('links'), nodes), jitterNs, ...quality };
    }
    case 'split':
      return { type: action.type, links: readLinks(anyAction.with(action).get('links'), nodes) };
    case 'reset': {
      const node = readOptionalTarget(anyAction.with(action), nodes);
      return { type: action.type, mode: action.mode ?? 'rst', node, port: action.port };
    }
    case 'blackhole':
      return { type: action.type, node: readOptionalTarget(anyAction.with(action), nodes), port: action.port };
    case 'dns': {
      const field = anyAction.with(action);
      const effect = { failure: action.failure, delayNs: field.get('delay')?.read(parseDelay) };
      needSome(field, effect, '"failure" or "delay"');
      return { type: action.type, node: readOptionalTarget(field, nodes), ...effect };
    }
    case 'clock_step': {
      const field = anyAction.with(action);
      return { type: action.type, node: readTarget(field, nodes), byNs: field.get('by').read(parseOffset) };
    }
    case 'clock_drift': {
      const node = readTarget(anyAction.with(action), nodes);
      return { type: action.type, node, partsPerMillion: action.parts_per_million };
    }
    case 'disk': {
      const field = anyAction.with(action);
      const faults = readDiskFaults(field);
      needSome(field, faults, 'a fault such as "enospc_after_bytes" or "eio_write"');
      return { type: action.type, node: readTarget(field, nodes), ...faults };
    }
    case 'clear_partition':
    case 'reseed':
      return { type: action.type };
  }
}

function needSome(field: Field<unknown>, settings: object, choices: string): void {
  if (Object.values(settings).every((value) => value === undefined)) field.fail(`this changes nothing; add ${choices}`);
}
