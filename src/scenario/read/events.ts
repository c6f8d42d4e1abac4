import { resolve } from 'node:path';
import { defined, ifDefined } from '../../base/defined.ts';
import { faultOf } from '../../faults/kinds/index.ts';
import { unusedId } from '../../spec/defaults.ts';
import { parseDelay, parseNanoseconds } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import { namesOf, readKeys } from '../../spec/keys.ts';
import type { NodeNames } from '../../spec/node-reference.ts';
import type { Action, EventSpec } from '../../spec/scenario.ts';
import { readNode, TARGET } from '../../spec/targets.ts';
import type { EventFile } from '../format/event.ts';

export function readEvents(fields: Field<EventFile>[], nodes: NodeNames, baseDir: string): EventSpec[] {
  const ids = new Set<string>();
  for (const id of fields.flatMap((field) => field.get('id') ?? [])) {
    if (ids.has(id.value)) id.fail(`two events have the id "${id.value}"; give each its own`);
    ids.add(id.value);
  }
  return fields.map((field, index) => {
    const action = readAction(field.get('action'), nodes);
    if (faultOf(action).benign) field.get('for')?.fail(`"${action.type}" has nothing to heal; remove "for"`);
    return defined({
      id: field.value.id ?? unusedId(`event${index}`, ids),
      drawn: field.value.drawn,
      trigger: readTrigger(field, nodes, baseDir),
      action,
      untilNs: field.get('until')?.read(parseDelay),
      forNs: field.get('for')?.read(parseDelay),
    });
  });
}

function readAction(field: Field<EventFile['action']>, nodes: NodeNames): Action {
  const { keys, needsOneOf } = faultOf(field.value);
  const wanted = needsOneOf && namesOf(needsOneOf);
  if (wanted && !wanted.some((name) => field.get(name))) {
    field.fail(`this changes nothing; add one of: ${wanted.join(', ')}`);
  }
  return { type: field.value.type, ...readKeys<object>(keys, field, nodes) } as Action;
}

function readTrigger(event: Field<EventFile>, nodes: NodeNames, baseDir: string): EventSpec['trigger'] {
  const timeNs = event.get('time_ns');
  const at = event.get('at');
  const on = event.get('on');
  [timeNs, at, on].filter(Boolean)[1]?.fail('an event fires once; keep one of "time_ns", "at" and "on"');
  const atNs = timeNs?.read(parseNanoseconds) ?? at?.read(parseDelay);
  if (atNs !== undefined) return { atNs };
  if (!on) return event.fail('this event never fires; add a time, as in "at": "5s", or a call under "on"');
  const { call, nth = 1, when = 'before', path, port, file, role, request } = on.value;
  const site = { file, peer: ifDefined(on.get('peer'), (peer) => readNode(peer, nodes)), role, request };
  const absolutePath = ifDefined(path, (path) => resolve(baseDir, path));
  return { on: defined({ node: TARGET.read(on, nodes), call, nth, when, path: absolutePath, port, ...site }) };
}
