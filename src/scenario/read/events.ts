import { resolve } from 'node:path';
import { defined, ifDefined } from '../defined.ts';
import { parseDelay } from '../duration.ts';
import type { EventFile } from '../format/event.ts';
import type { NodeNames } from '../node-reference.ts';
import type { Action, EventSpec } from '../scenario.ts';
import { readAction } from './action.ts';
import type { Field } from './field.ts';
import { readTarget } from './references.ts';

const NOTHING_TO_HEAL: Action['type'][] = ['start', 'clear_partition', 'reseed'];

export function readEvents(fields: Field<EventFile>[], nodes: NodeNames, baseDir: string): EventSpec[] {
  const ids = new Set<string>();
  for (const id of fields.flatMap((field) => field.get('id') ?? [])) {
    if (ids.has(id.value)) id.fail(`two events have the id "${id.value}"; give each its own`);
    ids.add(id.value);
  }
  return fields.map((field, index) => {
    const action = defined(readAction(field.get('action'), nodes));
    if (NOTHING_TO_HEAL.includes(action.type))
      field.get('for')?.fail(`"${action.type}" has nothing to heal; remove "for"`);
    return defined({
      id: field.value.id ?? unusedId(`event${index}`, ids),
      trigger: readTrigger(field, nodes, baseDir),
      action,
      untilNs: field.get('until')?.read(parseDelay),
      forNs: field.get('for')?.read(parseDelay),
    });
  });
}

function unusedId(wanted: string, ids: Set<string>): string {
  return ids.has(wanted) ? unusedId(`${wanted}+`, ids) : wanted;
}

function readTrigger(event: Field<EventFile>, nodes: NodeNames, baseDir: string): EventSpec['trigger'] {
  const [timeNs, at, on] = [event.get('time_ns'), event.get('at'), event.get('on')];
  [timeNs, at, on].filter(Boolean)[1]?.fail('an event fires once; keep one of "time_ns", "at" and "on"');
  const time = timeNs ?? at;
  if (time) return { atNs: time.read(parseDelay) };
  if (!on) return event.fail('this event never fires; add a time, as in "at": "5s", or a call under "on"');
  const { call, nth = 1, when = 'before', path, port } = on.value;
  const absolutePath = ifDefined(path, (path) => resolve(baseDir, path));
  return { on: defined({ node: readTarget(on, nodes), call, nth, when, path: absolutePath, port }) };
}
