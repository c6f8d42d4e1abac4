import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loadScenario, scenarioFromText, scenarioFromValue } from '../../src/scenario/load.ts';
import { temporaryFolder } from '../support/folders.ts';

const nodes = ['a', 'b', 'c'].map((name) => ({ name, program: 'node' }));
const load = (file) => scenarioFromValue({ nodes, ...file }, '/app');
const wasLoaded = (name) => Object.keys(require.cache).some((path) => path.endsWith(name));

t.test('the YAML parser is not loaded for a JSON file', async (t) => {
  scenarioFromText(JSON.stringify({ nodes }), 's.json');
  t.notOk(wasLoaded('yaml.cjs'));
  scenarioFromText(JSON.stringify({ nodes }), 's.yaml');
  t.ok(wasLoaded('yaml.cjs'));
});

t.test('numeric ids, nulls and bare nanoseconds load', async (t) => {
  const scenario = load({
    nodes: [
      { node_id: 5, program: './bin/store' },
      { node_id: 3, program: 'node' },
    ],
    network: { latency: 'uniform:100-10000', bandwidth: null, partitions: null },
    filesystem: { 3: { fsync_lies: true, enospc_after_bytes: null } },
    time_skew: { 5: -60000000000 },
    events: [{ time_ns: 1000, action: { type: 'crash', node_id: 3 } }],
  });
  t.has(scenario.nodes[0], { name: 'node5', program: '/app/bin/store', cwd: '/app', skewNs: -60_000_000_000n });
  t.strictSame(scenario.nodes[1].disk, { model: 'posix', fsyncLies: 1 });
  t.strictSame(scenario.network, { latency: { kind: 'uniform', lowNs: 100n, highNs: 10_000n }, loopback: false });
  t.strictSame(scenario.events, [
    { id: 'event0', trigger: { atNs: 1000n }, action: { type: 'crash', nodes: [1], mode: 'power' } },
  ]);
});

t.test('seeds and times keep 64 bits, and arguments keep their spelling', async (t) => {
  const text = '{"seed": 18446744073709551615, "until": 9007199254740993, "nodes": [{"program": "x", "args": [1.10]}]}';
  for (const path of ['s.json', 's.yml']) {
    const { seed, untilNs, nodes } = scenarioFromText(text, path);
    t.strictSame([seed, untilNs, nodes[0].args], [2n ** 64n - 1n, 2n ** 53n + 1n, ['1.10']]);
  }
});

t.test('a BOM, CRLF, comments, trailing commas and spaces in specs change nothing', async (t) => {
  const folder = temporaryFolder();
  const path = join(folder, 's.json');
  writeFileSync(path, JSON.stringify({ nodes, network: { latency: 'uniform:1ms-2ms', partitions: 'a+b|c' } }));
  const clean = loadScenario(path);
  const network = '{ "latency": " uniform : 1 ms - 2ms ", "partitions": " a + b | c ", }';
  writeFileSync(
    path,
    `\ufeff// hello\r\n{ "nodes": ${JSON.stringify(nodes)},\r\n /* slow */ "network": ${network},\r\n}`,
  );
  t.strictSame(loadScenario(path), clean);
  writeFileSync(path, '\ufeff{}', 'utf16le');
  t.throws(() => loadScenario(path), /save it as UTF-8/);
  t.throws(() => loadScenario(join(folder, 'absent.json')), /absent.json: cannot read it: no such file/);
});

t.test('YAML anchors and merges share settings', async (t) => {
  const text = 'nodes:\n- &a { name: a, program: node, args: [--port, 080] }\n- { <<: *a, name: b }';
  t.has(scenarioFromText(text, 's.yaml').nodes[1], { name: 'b', args: ['--port', '080'] });
});

t.test('nodes left out of a partition form a group, and an arrow leaves them alone', async (t) => {
  const pairs = (partitions) =>
    load({ network: { partitions } })
      .network.partition.pairs.map((pair) => pair.join(''))
      .sort();
  t.same(pairs('a|b'), ['01', '02', '10', '12', '20', '21']);
  t.same(pairs('0+1'), ['02', '12', '20', '21']);
  t.same(pairs('a>b'), ['01']);
  t.same(pairs('a<>b,c>a'), ['01', '10', '20']);
});

t.test('chaos spares workloads, lying disks and the second half of the run by default', async (t) => {
  const { chaos } = load({ nodes: [nodes[0], { ...nodes[1], workload: true }], chaos: ['all'], until: '10s' });
  t.strictSame([chaos.nodes, chaos.untilNs, chaos.kinds.length], [[0], 5_000_000_000n, 15]);
  t.notOk(chaos.kinds.includes('fsync-lies'));
});

t.test('an error gives the line and column of its cause', async (t) => {
  for (const [path, text, message] of [
    [
      's.json',
      '{\r\n "nodes": [{ "progam": "x" }]}',
      's.json:2:14: nodes[0].progam: unknown key "progam"; did you mean "program"?',
    ],
    ['s.yaml', 'nodes:\n  - progam: x', 's.yaml:2:5: nodes[0].progam: unknown key "progam"; did you mean "program"?'],
    ['s.yaml', 'nodes: [{program: x}]\nuntil: 5 weeks', 's.yaml:2:8: until: "5 weeks" has the unknown unit'],
    ['s.json', '{"seed": 1,\n"seed": 2}', 's.json:2:1: the key "seed" is given twice'],
    ['s.yaml', 'time_skew:\n  0: 1\n  "0": 2', 's.yaml:3:3: this key is given twice'],
    ['s.json', '{"seed": 1 "until": 2}', 's.json:1:12: a comma is missing'],
    ['s.json', '', 's.json:1:1: found nothing; write an object'],
    ['s.json', '['.repeat(100_000), 's.json:1:1: the file is nested too deeply'],
    ['s.yaml', 'nodes: &self [*self]', 'nested too deeply'],
  ]) {
    t.throws(() => scenarioFromText(text, path), { message });
  }
});

t.test('a scenario that cannot mean what it says is refused with a fix', async (t) => {
  const at = (action) => ({ events: [{ at: '1s', action }] });
  for (const [file, message] of [
    [at({ type: 'crsh' }), /events\[0\].action.type: .*did you mean "crash"/],
    [at({ type: 'crash', node: 9 }), /no node has the id 9; use one of: 0, 1, 2/],
    [at({ type: 'pause' }), /"node" is missing/],
    [at({ type: 'degrade' }), /this changes nothing/],
    [{ events: [{ action: { type: 'reseed' } }] }, /never fires/],
    [{ network: { loss: 20 } }, /found 20; it must be <= 1/],
    [{ network: { latency: 'uniform:1-5ms' } }, /write 1ms-5ms or 1ns-5ms/],
    [{ network: { partitions: 'a+b+c' } }, /every node in one group/],
    [{ nodes: [nodes[0], nodes[0]] }, /"a" is taken/],
    [{ nodes: [{ name: '../x', program: 'x' }] }, /not a host name/],
    [
      {
        nodes: [
          { ...nodes[0], start_after: ['b:1'] },
          { ...nodes[1], start_after: ['a:1'] },
        ],
      },
      /a waits for b waits for a/,
    ],
    [{ chaos: { kinds: ['kill'], until: '2h' } }, /chaos outlasts the run/],
    [{ seed: 2 ** 60 }, /not exact as a number/],
    [{ seed: '18446744073709551616' }, /not a seed/],
    [{ start_time: '2027-02-30' }, /not a date/],
    [{ checks: { rejoin: { progress: '/h', within: '1s' } } }, /no samples to judge/],
    [{ checks: { logs: [{ never: '(' }] } }, /Invalid regular expression/],
  ]) {
    t.throws(() => load(file), message);
  }
});
