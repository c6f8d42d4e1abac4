// Nothing that a scenario asks for can be missing from a run that passes.
import fc from 'fast-check';
import t from 'tap';
import { decide, demandsOf } from '../../src/run/verdict.ts';
import { scenarioFromValue } from '../../src/scenario/load.ts';
import { assertion } from '../checks/cluster.ts';
import { readJson } from '../support/folders.ts';
import { shellNode } from '../support/nodes.ts';
import { mapParallel } from '../support/parallel.ts';
import { sized } from '../support/size.ts';
import { weftRun, writeScenario } from '../support/weft.ts';

/** Each of these parts is named by an id, and is built whole or knocked out. */
const SERVER = (name) =>
  `now=$(date +%s); echo '{"height":'$now',"ten":'$((now / 10))',"hash":"h"}' > shared/${name}.new; mv shared/${name}.new shared/${name}`;
const HISTORY = ['invoke', 'ok'].map((type) => JSON.stringify({ process: 0, type, f: 'write', value: 1 })).join('\n');

const EVENTS = {
  timed: (out) => ({ at: out ? '5m' : '3s', for: '1s', action: { type: 'pause', node: 'a' } }),
  anchored: (out) => ({
    on: { node: 'b', call: 'rename', path: out ? 'elsewhere' : 'shared', nth: 2 },
    for: '10ms',
    action: { type: 'pause', node: 'b' },
  }),
  window: (out) => ({ at: '1s', for: '2s', action: { type: 'disk', node: out ? 'idle' : 'a', latency: 'fixed:1ms' } }),
  healing: (out) => ({ at: out ? '5m' : '2s', action: { type: 'clear_partition' } }),
};
const CHECKS = ['safety', 'liveness', 'rejoin', 'assertions', 'linearizable', 'module', 'logs'];

function build({ servers, events, checks }, knockedOut) {
  const is = (part) => part === knockedOut;
  const has = (check) => checks.includes(check);
  const waits = (name) => (is(`node ${name}`) ? { start_after: ['idle:1'] } : {});
  const server = (name) =>
    shellNode(name, is(`answers ${name}`) ? 'sleep 999' : `while :; do ${SERVER(name)}; sleep 1; done`, waits(name));
  const work = [
    !is('assertions') && has('assertions') && assertion('always', 'fine', true),
    !is('linearizable') && `echo '${HISTORY}' > history`,
    !is('module') && 'echo x > result',
    !is('logs') && 'echo ready',
    'sleep 13',
  ];
  const restart = { at: '6s', for: '1s', action: { type: 'crash', node: 'b', mode: 'kill' } };
  const pointer = (check, right) => (is(check) ? '/missing' : right);
  const nodes = [
    ...servers.map(server),
    shellNode('idle', 'sleep 999'),
    shellNode('spare', 'sleep 999', waits('spare')),
  ];
  const all = {
    safety: { key: '/ten', value: pointer('safety', '/hash') },
    liveness: { progress: pointer('liveness', '/height'), within: '10s' },
    rejoin: { progress: pointer('rejoin', '/height'), within: '10s' },
    assertions: true,
    linearizable: { history: 'history', model: 'register' },
    module: 'check.mjs',
    logs: [{ eventually: 'ready' }],
  };
  const scenario = {
    nodes: [...nodes, shellNode('work', work.filter(Boolean).join('; '), { workload: true, ...waits('work') })],
    volumes: ['shared'],
    until: '1m',
    events: [
      ...events.map((name) => EVENTS[name](is(`event ${name}`))),
      ...(has('rejoin') && !is('restart') ? [restart] : []),
    ],
    checks: {
      sample: { command: ['cat', 'shared/{node}'], nodes: servers, every: '2s' },
      ...Object.fromEntries(checks.map((check) => [check, all[check]])),
    },
  };
  const module = `export const check = ({ readFile }) => readFile('work', 'result') !== undefined || { inconclusive: 'no result' }`;
  return writeScenario(scenario, { 'check.mjs': module });
}

function partsOf({ servers, events, checks }) {
  return [
    ...[...servers, 'spare', 'work'].map((name) => `node ${name}`),
    ...servers.map((name) => `answers ${name}`),
    ...events.map((name) => `event ${name}`),
    ...checks,
    ...(checks.includes('rejoin') ? ['restart'] : []),
  ];
}

t.test("knocking any node, event or check's data out of a scenario that passes never leaves it passing", async (t) => {
  const plans = fc.record({
    servers: fc.constantFrom(['a', 'b'], ['a', 'b', 'c']),
    events: fc.subarray(Object.keys(EVENTS)),
    checks: fc.subarray(CHECKS, { minLength: 2 }),
    seed: fc.nat(),
  });
  const fullest = { servers: ['a', 'b', 'c'], events: Object.keys(EVENTS), checks: CHECKS, seed: 1 };
  for (const plan of [fullest, ...(await fc.sample(plans, { seed: 1, numRuns: sized(0, 20) }))]) {
    const resultWithout = async (part?) => (await weftRun(build(plan, part), { seed: plan.seed })).result;
    t.match(await resultWithout(), { verdict: 'passed' }, JSON.stringify(plan));
    await mapParallel(partsOf(plan), async (part) => t.not((await resultWithout(part)).verdict, 'passed', part));
  }
});

t.test('a check that records nothing does not pass by omission', async (t) => {
  const scenario = scenarioFromValue({ nodes: [shellNode('a', 'true')], checks: { assertions: true } }, '/');
  const evidence = Object.fromEntries(demandsOf(scenario).map((demand) => [demand, true]));
  t.equal(decide(false, demandsOf(scenario), evidence).verdict, 'passed');
  const demands = demandsOf({ ...scenario, checks: { ...scenario.checks, novel: {} } });
  t.same(decide(false, demands, evidence), { verdict: 'inconclusive', lacks: ['check novel was never judged'] });
});

t.test('an assertion with NaN in it is judged, and one that cannot be read is no pass', async (t) => {
  const after = async (line) => {
    const script = `${assertion('always', 'fine', true)}; echo '${line}' >> "$ANTITHESIS_SDK_LOCAL_OUTPUT"`;
    return (await weftRun(writeScenario({ nodes: [shellNode('a', script)], checks: { assertions: true } }))).result;
  };
  const broken =
    '{"antithesis_assert": {"assert_type": "always", "message": "NaN", "condition": false, "details": [NaN, -Infinity]}}';
  t.match(await after(broken), { verdict: 'failed', reason: 'broke always "NaN"' });
  t.match(await after(broken.replace('-Infinity', 'undefined')), {
    verdict: 'inconclusive',
    reason: 'no assertion that Weft can read',
  });
  t.match(await after('{"antithesis_sdk": {}}'), { verdict: 'passed' });
});

t.test('a node that dies at once on each start has not taken part', async (t) => {
  const verdictWith = async (script) => {
    const nodes = [shellNode('db', script, { restart: '1s' }), shellNode('app', 'sleep 5', { workload: true })];
    return (await weftRun(writeScenario({ nodes }))).result.reason;
  };
  t.match(await verdictWith('exit 1'), 'db died at once each time');
  t.match(await verdictWith('[ -e tried ] && exec sleep 99; : > tried; exit 1'), 'every workload exited');
});

t.test('a history that a fault damaged is not judged', async (t) => {
  const script = `[ -e history ] || { : > history; sync; }; echo '${HISTORY}' >> history; sleep 2; echo '${HISTORY}' >> history; sleep 2; true`;
  const events = [{ at: '1s', for: '2s', action: { type: 'disk', node: 'a', eio_write: 1 } }];
  const checks = { linearizable: { history: 'history', model: 'register' } };
  const { result } = await weftRun(
    writeScenario({ nodes: [shellNode('a', script, { workload: true })], events, checks }),
  );
  t.match(result, { verdict: 'inconclusive', reason: 'a fault damaged' });
});

t.test('a bare number is refused where nobody means nanoseconds', async (t) => {
  const load = (more) => scenarioFromValue({ nodes: [shellNode('a', 'true')], ...more }, '/');
  const pause = (when) => ({ events: [{ ...when, action: { type: 'pause', node: 'a' } }] });
  const doubtful = [
    { until: 60 },
    { until: 3_600_000 },
    pause({ at: 5 }),
    pause({ at: '1s', for: 500 }),
    { time_skew: { a: -90 } },
  ];
  for (const more of doubtful) t.throws(() => load(more), /would be nanoseconds; add a unit/);
  const plain = [
    { until: '60ns' },
    { until: 6e10 },
    pause({ time_ns: 5 }),
    pause({ at: 0 }),
    { network: { latency: 'fixed:100' } },
  ];
  for (const more of plain) t.doesNotThrow(() => load(more));
});

t.test('a seeded run starts no earlier than now, on a date that is printed and recorded', async (t) => {
  const nowMs = Date.now();
  const run = await weftRun(writeScenario({ nodes: [shellNode('a', 'date +%s')] }));
  const { start_time } = readJson(run.out, 'schedule.json');
  t.ok(Date.parse(start_time) >= nowMs && Date.parse(start_time) < Date.now() + 86_460_000);
  t.equal(Number(run.log('a')), Math.floor(Date.parse(start_time) / 1000));
  t.match(run.stdout, `seed 1, start time ${start_time}`);
});
