import fc from 'fast-check';
import { CHAOS_KINDS } from '../../src/faults/chaos-kinds.ts';
import { CALL_FAMILIES } from '../../src/spec/scenario.ts';

const some = (optional, required = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const list = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });

const time = fc.oneof(
  fc.integer({ min: 1e7, max: 1e9 }),
  fc.bigInt(10n ** 7n, 2n ** 63n - 1n).map(String),
  fc
    .tuple(fc.integer({ min: 1, max: 999 }), fc.constantFrom('ns', 'us', '.5ms', '.25s', 'm', 'h', 'd'))
    .map((parts) => parts.join('')),
);
const offset = fc.oneof(
  time,
  time.map((written) => `-${written}`),
);
const seed = fc.bigInt(0n, 2n ** 64n - 1n).map(String);
const probability = fc.nat(1000).map((thousandths) => thousandths / 1000);
const node = fc.constantFrom('a', 'b', 'node2', 0, 7, '2');
const links = fc.constantFrom('a|b', '0+7|2', 'a>b', 'a<>b+2', 'a', 'a>b, b>2');
const port = fc.integer({ min: 1, max: 65535 });
const path = fc.constantFrom('data', './a/b', '../up', '/var/lib/x', '.');
const latency = fc.oneof(
  time.map((t) => `fixed:${t}`),
  time.map((t) => `exp:${t}`),
  time.map((t) => `uniform:0-${t}`),
);
const quality = { latency, loss: probability, bandwidth: port };
const disk = {
  fsync_lies: fc.oneof(fc.boolean(), probability, fc.constant('alternate')),
  enospc_after_bytes: fc.nat(),
  torn_write_probability: probability,
  latency,
  eio_read: probability,
  eio_write: probability,
  eio_fsync: probability,
};

const typed = (type, required = {}, optional = {}) => some(optional, { type: fc.constant(type), ...required });
const action = fc.oneof(
  typed('crash', { nodes: list(node, 1) }, { mode: fc.constantFrom('power', 'kill'), restart_skew: offset }),
  typed('stop', { node_id: node }, { grace: time, restart_skew: offset }),
  typed('start', { node }, { skew: offset }),
  typed('pause', { node }),
  typed('activate_partition', { spec: links }),
  typed('clear_partition'),
  typed('degrade', { jitter: time }, { links, ...quality }),
  typed('split', {}, { links }),
  typed('reset', {}, { node, port, mode: fc.constantFrom('rst', 'fin') }),
  typed('blackhole', {}, { node, port }),
  typed('dns', { delay: time }, { node, failure: fc.constantFrom('servfail', 'nxdomain', 'timeout') }),
  typed('clock_step', { node, by: offset }),
  typed('clock_drift', { node, parts_per_million: fc.integer({ min: -500, max: 500 }) }),
  typed('disk', { node, ...disk }),
  typed('reseed'),
);
const anchor = some(
  { nth: port, when: fc.constantFrom('before', 'after'), path, port },
  { node, call: fc.constantFrom(...CALL_FAMILIES) },
);
const event = fc.oneof(
  some({}, { time_ns: time, action }),
  some({}, { on: anchor, action }),
  some({}, { at: time, for: time, action: typed('pause', { node }) }),
);

const pointer = fc.constantFrom('/height', '/a/0', '');
const progress = fc.oneof(pointer, list(pointer, 1));
const command = list(fc.string(), 1);
const sampling = { every: time, timeout: time, nodes: list(node, 1) };
const checks = some(
  {
    safety: list(some({ each: pointer }, { key: progress, value: pointer })),
    liveness: some({ quorum: fc.constantFrom('majority', '2f+1', 1), genesis: time }, { progress, within: time }),
    rejoin: some({}, { progress, within: time }),
    logs: list(some({ nodes: list(node, 1) }, { never: fc.constant('panic|fatal') })),
    final: some({ timeout: time }, { command }),
    module: path,
    linearizable: some({ budget: port }, { history: path, node, model: fc.constantFrom('kv', './queue.js') }),
    assertions: fc.boolean(),
    known: list(
      some({ note: fc.string({ minLength: 1 }) }, { check: fc.constant('rejoin'), match: fc.constant('epoch \\d+') }),
    ),
  },
  { sample: fc.oneof(some(sampling, { http: some({}, { port }) }), some(sampling, { command })) },
);

const nodeNamed = (identity) =>
  some(
    {
      args: list(fc.string()),
      env: some({ PORT: port, TEXT: fc.string() }),
      cwd: path,
      workload: fc.boolean(),
      restart: time,
    },
    { program: fc.constantFrom('node', './server', '../bin/x', '/usr/bin/env') },
  ).map((settings) => ({ ...identity, ...settings }));

/** Valid scenario files, as values, that between them use every key. */
export const arbitraryScenario = some(
  {
    description: fc.string(),
    seed,
    boot_seed: seed,
    thread_order: fc.nat(9),
    start_time: fc.constantFrom('2030-05-06', '2027-01-01T00:00:00.000000001Z', '2027-03-04T05:06+02:00'),
    until: fc.oneof(time, fc.constant('never')),
    spin_limit: time,
    inherit_env: fc.boolean(),
    network: some({ ...quality, partitions: links, loopback: fc.boolean() }),
    filesystem: some({ '*': some(disk), a: some({ model: fc.constantFrom('posix', 'ext4'), ...disk }) }),
    time_skew: some({ '*': offset, 7: offset }),
    hosts: some({ 'api.internal': fc.oneof(node, list(node, 1)) }),
    volumes: list(path),
    write_through: list(path),
    events: list(event),
    chaos: fc.oneof(
      list(fc.constantFrom('all', ...CHAOS_KINDS), 1),
      some({ nodes: list(node, 1) }, { kinds: fc.constant(['kill']) }),
    ),
    checks,
  },
  {
    nodes: fc.tuple(
      nodeNamed({ name: 'a' }),
      nodeNamed({ name: 'b', node_id: 7, start_after: ['a:80'] }),
      nodeNamed({}),
    ),
  },
);
