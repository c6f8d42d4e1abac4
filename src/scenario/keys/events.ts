import { CHAOS_KINDS } from '../../faults/chaos-kinds.ts';
import { faultOf, FAULTS } from '../../faults/kinds/index.ts';
import { unusedId } from '../../spec/defaults.ts';
import { parseNanoseconds } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import {
  type Key,
  type Keys,
  keyWithDefault,
  namesOf,
  objectOf,
  optionalKey,
  readKeys,
  requiredKey,
  schemaOf,
  writeKeys,
  type WrittenObject,
} from '../../spec/keys.ts';
import { delay, listOf, NODE, type Notation, oneOf, path, PORT, refined, text, whole } from '../../spec/notations.ts';
import { type Anchor, CALL_FAMILIES, type EventSpec } from '../../spec/scenario.ts';
import { TARGET } from '../../spec/targets.ts';
import type { Action, ActionType } from '../../world.ts';

const ANCHOR_KEYS: Keys<Anchor> = {
  node: TARGET,
  call: requiredKey('call', oneOf('call', CALL_FAMILIES, 'A family of calls, such as "rename"')),
  nth: keyWithDefault('nth', whole('Which matching call, counted from 1', 1, Number.MAX_SAFE_INTEGER), 1),
  when: keyWithDefault('when', oneOf('side', ['before', 'after']), 'before'),
  path: optionalKey('path', path('Count only calls on this path')),
  port: optionalKey('port', PORT),
  file: optionalKey('file', text('Count only calls on a file of this shape, such as "data/#.tmp"')),
  peer: optionalKey('peer', NODE),
  role: optionalKey(
    'role',
    oneOf('role', ['client', 'server'], 'Count only connections that the node made, or accepted'),
  ),
  request: optionalKey('request', text('Count only calls for a request of this shape, such as "POST /v1/charges"')),
};

const TIME_NS = optionalKey('time_ns', delay('When it fires', parseNanoseconds));
const AT = optionalKey('at', delay('When it fires'));
const ON = optionalKey('on', objectOf(ANCHOR_KEYS, 'The call at which it fires'));

const TRIGGER: Key<EventSpec['trigger']> = {
  schemas: { ...TIME_NS.schemas, ...AT.schemas, ...ON.schemas },
  read(event, context) {
    const [, second] = Object.keys(this.schemas).flatMap((name) => event.get(name) ?? []);
    second?.fail('an event fires once; keep one of "time_ns", "at" and "on"');
    const atNs = TIME_NS.read(event, context) ?? AT.read(event, context);
    if (atNs !== undefined) return { atNs };
    const on = ON.read(event, context);
    return on ? { on } : event.fail('this event never fires; add a time, as in "at": "5s", or a call under "on"');
  },
  write: (trigger, context) => ('atNs' in trigger ? AT.write(trigger.atNs, context) : ON.write(trigger.on, context)),
};

const ACTION: Notation<Action> = {
  schema: {
    type: 'object',
    description: 'What happens, such as { "type": "crash", "node": 0 }',
    required: ['type'],
    properties: { type: oneOf('action', Object.keys(FAULTS), 'The kind of action, such as "crash"').schema },
    // Unlike `oneOf`, this reports only what is wrong with the action that was meant.
    allOf: Object.entries(FAULTS).map(([type, { keys, summary }]) => {
      const schema = schemaOf<object>(keys, summary);
      const isType = { type: { const: type, type: 'string' } };
      return {
        if: { required: ['type'], properties: isType },
        then: { ...schema, required: ['type', ...schema.required], properties: { ...isType, ...schema.properties } },
      };
    }),
  },
  read(field: Field<WrittenObject & { type: ActionType }>, context) {
    const { keys, needsOneOf } = faultOf(field.value);
    const wanted = needsOneOf && namesOf(needsOneOf);
    if (wanted && !wanted.some((name) => field.get(name))) {
      field.fail(`this changes nothing; add one of: ${wanted.join(', ')}`);
    }
    return { type: field.value.type, ...readKeys<object>(keys, field, context) } as Action;
  },
  write: (action, context) => ({ type: action.type, ...writeKeys<object>(faultOf(action).keys, action, context) }),
};

const EVENT_KEYS: Keys<EventSpec> = {
  id: keyWithDefault('id', text("A unique name, which keys the event's random draws"), ''),
  drawn: optionalKey('drawn', oneOf('kind', CHAOS_KINDS, 'The kind of chaos that drew it, so that it need not fire')),
  trigger: TRIGGER,
  forNs: optionalKey('for', delay('How long until it heals')),
  untilNs: optionalKey(
    'until',
    delay('From this time on it no longer fires, and what "for" would heal later heals now'),
  ),
  action: requiredKey('action', ACTION),
};

const EVENT = refined(objectOf(EVENT_KEYS, 'A fault and when it fires'), (event, field) => {
  if (faultOf(event.action).benign) field.get('for')?.fail(`"${event.action.type}" has nothing to heal; remove "for"`);
  const { trigger } = event;
  if (
    faultOf(event.action).isOfCall &&
    !('on' in trigger && trigger.on.when === 'before' && trigger.on.call !== 'clock')
  ) {
    field.fail(
      `"${event.action.type}" acts on a call that is about to be made; name one under "on", other than "clock"`,
    );
  }
  return event;
});

export const EVENTS = refined(listOf(EVENT, 'Faults at given times or calls'), (events, list) => {
  const ids = new Set<string>();
  for (const id of list.items().flatMap((field) => field.get('id') ?? [])) {
    if (ids.has(id.value as string)) id.fail(`two events have the id "${id.value as string}"; give each its own`);
    ids.add(id.value as string);
  }
  return events.map((event, index) => ({ ...event, id: event.id || unusedId(`event${index}`, ids) }));
});
