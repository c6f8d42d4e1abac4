import { type Static, Type } from '@sinclair/typebox';
import { CHAOS_KINDS } from '../../faults/chaos.ts';
import { FAULTS } from '../../faults/kinds/index.ts';
import { schemaOf, type WrittenObject } from '../../spec/keys.ts';
import { type ActionType, CALL_FAMILIES } from '../../spec/scenario.ts';
import { choice, node, object, optional, port, text, time, whole } from './parts.ts';

const actions = Object.entries(FAULTS).map(([type, { keys, summary }]) => {
  const schema = schemaOf<object>(keys, summary);
  const isType = { type: Type.Literal(type) };
  return {
    if: { required: ['type'], properties: isType },
    then: { ...schema, required: ['type', ...schema.required], properties: { ...isType, ...schema.properties } },
  };
});

export const eventFormat = object(
  {
    id: optional(text("A unique name, which keys the event's random draws")),
    drawn: optional(choice(CHAOS_KINDS, 'The kind of chaos that drew it, so that it need not fire')),
    time_ns: optional(time('When it fires')),
    at: optional(time('When it fires')),
    on: optional(
      object(
        {
          node: optional(node),
          node_id: optional(node),
          call: choice(CALL_FAMILIES, 'A family of calls, such as "rename"'),
          nth: optional(whole('Which matching call, counted from 1', 1, Number.MAX_SAFE_INTEGER)),
          when: optional(choice(['before', 'after'])),
          path: optional(text('Count only calls on this path')),
          port: optional(port),
          file: optional(text('Count only calls on a file of this shape, such as "data/#.tmp"')),
          peer: optional(node),
          role: optional(choice(['client', 'server'], 'Count only connections that the node made, or accepted')),
          request: optional(text('Count only calls for a request of this shape, such as "POST /v1/charges"')),
        },
        'The call at which it fires',
      ),
    ),
    for: optional(time('How long until it heals')),
    until: optional(time('From this time on it no longer fires, and what "for" would heal later heals now')),
    action: Type.Unsafe<WrittenObject & { type: ActionType }>({
      type: 'object',
      description: 'What happens, such as { "type": "crash", "node": 0 }',
      required: ['type'],
      properties: { type: choice(Object.keys(FAULTS), 'The kind of action, such as "crash"') },
      // Unlike `oneOf`, this reports only what is wrong with the action that was meant.
      allOf: actions,
    }),
  },
  'A fault and when it fires',
);

export type EventFile = Static<typeof eventFormat>;
