import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { parseHistory } from '../../src/checks/history/operations.ts';
import { checkLinearizability } from '../../src/checks/linearizability/check.ts';
import { describeCounterexample } from '../../src/checks/linearizability/counterexample.ts';
import { keyValue } from '../../src/checks/linearizability/key-value.ts';
import { register } from '../../src/checks/linearizability/register.ts';
import { temporaryFolder } from '../support/folders.ts';
import { weft } from '../support/weft.ts';

const lines = (events) =>
  events.map(([process, type, f, value, key]) => JSON.stringify({ process, type, f, value, key })).join('\n');
const check = (events, model = register, budget?) =>
  checkLinearizability(parseHistory(lines(events), 'h', model), model, budget);
const write = (process, value) => [
  [process, 'invoke', 'write', value],
  [process, 'ok', 'write', value],
];
const read = (process, value) => [
  [process, 'invoke', 'read', null],
  [process, 'ok', 'read', value],
];

t.test('a stale read is named, with the writes that make it stale', async (t) => {
  const result = check([...write(0, 1), ...read(1, 1), ...write(0, 2), ...read(1, 1), ...read(1, 2)]);
  t.same(describeCounterexample(result.counterexample), [
    'No order of the calls explains',
    '  lines 7-8, process 1: read() -> 1',
    'The state could be 2',
    'The last changes, in one order that gets this far',
    '  lines 1-2, process 0: write(1) -> ok',
    '  lines 5-6, process 0: write(2) -> ok',
  ]);
});

t.test('a write of unknown outcome may land late or never, but only once', async (t) => {
  const unknown = [
    [0, 'invoke', 'write', 1],
    [0, 'info', 'write', null],
  ];
  t.equal(check([...unknown, ...read(1, null)]).verdict, 'linearizable');
  t.equal(check([...unknown, ...write(1, 2), ...read(1, 1)]).verdict, 'linearizable');
  t.equal(check([...unknown, ...read(1, 1), ...write(1, 2), ...read(1, 1)]).verdict, 'not-linearizable');
});

t.test('a failed cas says nothing about the register', async (t) => {
  const failed = [
    [1, 'invoke', 'cas', [1, 2]],
    [1, 'fail', 'cas', [1, 2]],
  ];
  t.equal(check([...write(0, 3), ...failed]).verdict, 'linearizable');
  t.equal(check([...write(0, 1), ...failed, ...read(0, 1)]).verdict, 'linearizable');
  t.equal(check([...write(0, 1), ...failed, ...read(0, 2)]).verdict, 'not-linearizable');
});

t.test('64-bit values that differ in the last digit are different', async (t) => {
  const text = lines([...write(0, 'A'), ...read(0, 'B')])
    .replaceAll('"A"', '9007199254740993')
    .replace('"B"', '9007199254740992');
  t.equal(checkLinearizability(parseHistory(text, 'h', register), register).verdict, 'not-linearizable');
});

t.test('a hard key ends as unknown, and does not hide a violation on another key', async (t) => {
  const appends = (type) =>
    Array.from({ length: 12 }, (_, process) => [process, type, 'append', `${process};`, 'hard']);
  const get = (key) => [
    [0, 'invoke', 'get', null, key],
    [0, 'ok', 'get', 'never written', key],
  ];
  const hard = [...appends('invoke'), ...appends('ok'), ...get('hard')];
  t.match(check(hard, keyValue, 10_000), { verdict: 'unknown', reason: /budget of 10000 steps/ });
  t.match(check([...hard, ...get('easy')], keyValue, 10_000), { counterexample: { operation: { key: 'easy' } } });
});

t.test('a history without a completed call is unknown, not linearizable', async (t) => {
  t.equal(check([]).verdict, 'unknown');
  t.equal(check([[0, 'invoke', 'write', 1]]).verdict, 'unknown');
});

t.test('a long history needs no deep stack', async (t) => {
  const events = Array.from({ length: 20_000 }, (_, value) => [...write(0, value), ...read(1, value)]).flat();
  t.equal(check(events).verdict, 'linearizable');
});

t.test('many appends to one key are judged without reading its whole text at each', async (t) => {
  const appends = Array.from({ length: 30_000 }, (_, at) => `x${at}`);
  const events = [...appends.map((value) => ['append', value]), ['get', appends.join('')]].flatMap(([f, value]) =>
    ['invoke', 'ok'].map((type) => JSON.stringify({ process: 0, type, f, key: 'k', value })),
  );
  let longest = 0;
  const fingerprint = (state) => (
    (longest = Math.max(longest, keyValue.fingerprint(state).length)),
    keyValue.fingerprint(state)
  );
  t.equal(
    checkLinearizability(parseHistory(events.join('\n'), 'h', keyValue), { ...keyValue, fingerprint }).verdict,
    'linearizable',
  );
  t.ok(longest > 0 && longest < 40);
});

t.test('the search agrees with trying every order', async (t) => {
  const hasOrder = (left, state) =>
    left.every(({ outcome }) => outcome === 'info') ||
    left.some((operation) => {
      if (left.some((other) => other.returnLine < operation.invokeLine)) return false;
      const next = register.step(state, operation);
      const rest = left.filter((other) => other !== operation);
      return next !== undefined && hasOrder(rest, next);
    });
  const small = fc.integer({ min: 0, max: 1 });
  const move = fc.tuple(
    fc.nat(2),
    fc.constantFrom('read', 'write', 'write', 'cas'),
    small,
    small,
    fc.constantFrom('ok', 'ok', 'info', 'fail'),
  );
  const verdicts = new Set();
  const property = fc.property(fc.array(move, { minLength: 6, maxLength: 15, size: 'max' }), (moves) => {
    const open = new Map();
    const events = moves.map(([process, f, a, b, ending]) => {
      const call = open.get(process);
      if (open.delete(process)) return [process, ending, call.f, call.f === 'read' ? a : call.value];
      open.set(process, { f, value: { read: null, write: a, cas: [a, b] }[f] });
      return [process, 'invoke', f, open.get(process).value];
    });
    const history = parseHistory(lines([...write(9, 0), ...events]), 'h', register);
    const effective = history.filter(({ outcome }) => outcome !== 'fail');
    const { verdict } = checkLinearizability(history, register);
    verdicts.add(verdict);
    return verdict === (hasOrder(effective, register.init()) ? 'linearizable' : 'not-linearizable');
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
  t.equal(verdicts.size, 2);
});

t.test('a bad history names its line and the cause', async (t) => {
  const invoke = lines([[0, 'invoke', 'read', null]]);
  for (const [text, message] of [
    [`${invoke}\r\n\r\n{"process":0,"ty`, /^h:3: this line is not JSON/],
    [`${invoke}\n[${invoke}]`, /^h:2: this line is not an object/],
    [lines([[0, 'ok', 'read', 1]]), /^h:1: process 0 has no call open/],
    [lines([[0, 'invok', 'read', 1]]), /did you mean "invoke"/],
    [lines([[0, 'invoke', 'get', null]]), /a register has no operation "get"/],
    [lines([[0, 'invoke', 'cas', 1]]), /\[from, to\]/],
    [`${invoke}\n${lines([[0, 'ok', 'write', 1]])}`, /^h:2: this does not match the call on line 1/],
    [`${invoke}\n${lines([[0, 'ok', 'read']])}`, /^h:2: "value" is missing/],
  ]) {
    t.throws(() => parseHistory(text, 'h', register), message);
  }
});

t.test("the command takes a user's model, even one that changes its state in place", async (t) => {
  const folder = temporaryFolder();
  const model = join(folder, 'queue.mjs');
  const history = join(folder, 'history.jsonl');
  writeFileSync(
    model,
    `export const init = () => [];
     export function step(queue, { f, value, result }) {
       if (f === 'push') queue.push(value);
       else if (queue.shift() !== result) return undefined;
       return queue;
     }`,
  );
  const checkWith = (name, path) => weft(['check', '--model', name, '--json', path]);
  const outcomeOf = async (events) => {
    writeFileSync(history, lines(events));
    const { status, stdout } = await checkWith(model, history);
    return [status, JSON.parse(stdout).verdict];
  };
  const [push1, push2, pushed1, pushed2] = ['invoke', 'ok'].flatMap((type) => [1, 2].map((n) => [n, type, 'push', n]));
  const take2 = [
    [0, 'invoke', 'take', null],
    [0, 'ok', 'take', 2],
  ];
  t.same(await outcomeOf([push1, push2, pushed1, pushed2, ...take2]), [0, 'linearizable']);
  t.same(await outcomeOf([push1, pushed1, push2, pushed2, ...take2]), [1, 'not-linearizable']);
  t.same(await outcomeOf([]), [3, 'unknown']);
  t.match((await checkWith('regster', history)).stderr, /did you mean "register"/);
  t.match((await checkWith('kv', folder)).stderr, /it is a folder/);
});
