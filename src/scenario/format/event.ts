import { type Static, type TProperties, Type } from '@sinclair/typebox';
import { CALL_FAMILIES } from '../scenario.ts';
import {
  choice,
  diskFaults,
  linkQuality,
  links,
  list,
  node,
  object,
  optional,
  port,
  text,
  time,
  whole,
} from './parts.ts';

const action = <Name extends string, Properties extends TProperties>(
  name: Name,
  what: string,
  properties: Properties,
) => object({ type: Type.Literal(name), ...properties }, what);

const target = { node: optional(node), node_id: optional(node) };
const connection = { ...target, port: optional(port) };
const restartSkew = { restart_skew: optional(time('The wall-clock offset after the restart')) };

const actions = [
  action('crash', 'Cut the power of nodes, or kill their processes', {
    ...target,
    nodes: optional(list(node, 'Nodes that crash at once', 1)),
    mode: optional(choice(['power', 'kill'], '"kill" keeps the page cache')),
    ...restartSkew,
  }),
  action('stop', 'SIGTERM, then SIGKILL', {
    ...target,
    grace: optional(time('The wait before SIGKILL')),
    ...restartSkew,
  }),
  action('start', 'Start a stopped node', { ...target, skew: optional(time('Its new wall-clock offset')) }),
  action('pause', 'Freeze a node while its clocks go on', target),
  action('activate_partition', 'Cut links', { spec: links }),
  action('clear_partition', 'Heal every partition', {}),
  action('degrade', 'Make links slow or lossy', {
    links: optional(links),
    ...linkQuality,
    jitter: optional(time('The most extra delay for each packet')),
  }),
  action('split', 'Split and join TCP writes', { links: optional(links) }),
  action('reset', 'End connections', { ...connection, mode: optional(choice(['rst', 'fin'])) }),
  action('blackhole', 'Silence existing connections for good', connection),
  action('dns', 'Fail or delay name look-ups', {
    ...target,
    failure: optional(choice(['servfail', 'nxdomain', 'timeout'])),
    delay: optional(time('Added to each look-up')),
  }),
  action('clock_step', 'Step a wall clock', { ...target, by: time('The step, which may be negative') }),
  action('clock_drift', 'Make a clock run fast or slow', {
    ...target,
    parts_per_million: Type.Number({ exclusiveMinimum: -1e6, maximum: 1e6, description: 'Negative is slow' }),
  }),
  action('disk', "Change a node's disk faults", { ...target, ...diskFaults }),
  action('reseed', 'Switch from boot_seed to seed', {}),
];

export const eventFormat = object(
  {
    id: optional(text("A unique name, which keys the event's random draws")),
    time_ns: optional(time('When it fires')),
    at: optional(time('When it fires')),
    on: optional(
      object(
        {
          ...target,
          call: choice(CALL_FAMILIES, 'A family of calls, such as "rename"'),
          nth: optional(whole('Which matching call, counted from 1', 1, Number.MAX_SAFE_INTEGER)),
          when: optional(choice(['before', 'after'])),
          path: optional(text('Count only calls on this path')),
          port: optional(port),
        },
        'The call at which it fires',
      ),
    ),
    for: optional(time('How long until it heals')),
    until: optional(time('From this time on it no longer fires, and what "for" would heal later heals now')),
    action: Type.Unsafe<Static<(typeof actions)[number]>>({
      type: 'object',
      description: 'What happens, such as { "type": "crash", "node": 0 }',
      required: ['type'],
      properties: {
        type: choice(
          actions.map((schema) => schema.properties.type.const),
          'The kind of action, such as "crash"',
        ),
      },
      // Unlike `oneOf`, this reports only what is wrong with the action that was meant.
      allOf: actions.map((schema) => ({
        if: { required: ['type'], properties: { type: schema.properties.type } },
        then: schema,
      })),
    }),
  },
  'A fault and when it fires',
);

export type EventFile = Static<typeof eventFormat>;
export type ActionFile = EventFile['action'];
