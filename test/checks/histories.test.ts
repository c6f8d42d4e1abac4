// Each checker against trying every order, on small histories of a store that now and then gives a wrong answer.
import fc from 'fast-check';
import t from 'tap';
import { loadChecker } from '../../src/checks/history/load-checker.ts';
import { parseHistory } from '../../src/checks/history/operations.ts';
import { mutex } from '../../src/checks/linearizability/mutex.ts';
import { register } from '../../src/checks/linearizability/register.ts';
import { temporaryFolder } from '../support/folders.ts';
import { sized } from '../support/size.ts';
import { weft } from '../support/weft.ts';

const SEEDED = { seed: 1, numRuns: sized(1500, 50_000), unbiased: true };
const jsonLines = (events) => events.map((event) => JSON.stringify(event)).join('\n');

function hasOrder(left, state, step) {
  return (
    left.every(({ outcome }) => outcome !== 'ok') ||
    left.some((operation) => {
      if (operation.outcome === 'fail' || left.some((other) => isBefore(other, operation))) return false;
      const next = step(state, operation);
      const rest = left.filter((other) => other !== operation);
      return next !== undefined && hasOrder(rest, next, step);
    })
  );
}
const isBefore = (first, second) => first.outcome === 'ok' && first.returnLine < second.invokeLine;

const moves = fc.array(fc.tuple(fc.nat(2), fc.nat(11), fc.constantFrom('ok', 'ok', 'ok', 'info', 'fail')), {
  minLength: 4,
  maxLength: 12,
  size: 'max',
});

/** Each move starts a process's call or ends it. */
function eventsOf(moves, callOf, resultOf = (call) => call.value) {
  const open = new Map();
  return moves.map(([process, pick, type], at) => {
    const call = open.get(process);
    if (open.delete(process)) return { process, type, f: call.f, value: resultOf(call, pick) };
    open.set(process, callOf(pick, at));
    return { process, type: 'invoke', ...open.get(process) };
  });
}

const lastCall = (f, value) => [
  { process: 9, type: 'invoke', f, value: null },
  { process: 9, type: 'ok', f, value },
];

/** `property` gets the parsed history and its flaws, and says whether it has an order. */
async function agrees(t, spec, arbitrary, isValid) {
  const checker = await loadChecker(spec);
  const seen = new Set();
  const property = fc.property(arbitrary, (events) => {
    const history = parseHistory(jsonLines(events), 'h', checker);
    const { flaws } = checker.judge(history);
    seen.add(flaws.length === 0);
    return (flaws.length === 0) === isValid(history, flaws);
  });
  await fc.assert(property, SEEDED);
  t.equal(seen.size, 2, 'meets both verdicts');
}

const addedIn = (events) => events.flatMap(({ type, value }) => (type === 'invoke' && value !== null ? value : []));
const someOf = (values, mask) => values.filter((_, at) => (mask >> (2 * at)) & 3);

t.test('set', async (t) => {
  const histories = fc.tuple(moves, fc.nat(), fc.nat(9)).map(([moves, mask, stranger]) => {
    const events = eventsOf(moves, (_, at) => ({ f: 'add', value: at }));
    return [...events, ...lastCall('read', [...someOf(addedIn(events), mask), ...(stranger ? [] : [99])])];
  });
  const step = (set, { f, value, result }) =>
    f === 'add' ? [...set, value] : `${set.toSorted()}` === `${result.toSorted()}` ? set : undefined;
  await agrees(t, { model: 'set' }, histories, (history) => hasOrder(history, [], step));
});

t.test('counter', async (t) => {
  const histories = fc
    .tuple(moves, fc.nat(12), fc.nat(12), fc.integer({ min: -2, max: 3 }))
    .map(([moves, a, b, sum]) => {
      const events = eventsOf(moves, (pick) => ({ f: 'add', value: pick % 3 ? 1 : -1 }));
      const [invoke, ok] = lastCall('read', sum);
      return events.toSpliced(Math.max(a, b), 0, ok).toSpliced(Math.min(a, b, events.length), 0, invoke);
    });
  const step = (sum, { f, value, result }) => (f === 'add' ? sum + value : sum === result ? sum : undefined);
  const checker = await loadChecker({ model: 'counter' });
  const sampled = await fc.sample(histories, SEEDED);
  const verdicts = sampled.map((events) => {
    const history = parseHistory(jsonLines(events), 'h', checker);
    // Its bounds take no account of the order among the adds that a read overlaps.
    const read = history.find(({ f }) => f === 'read');
    const loose = history.map((add) =>
      add === read || isBefore(add, read) || isBefore(read, add)
        ? add
        : { ...add, invokeLine: read.invokeLine, returnLine: read.returnLine },
    );
    const isValid = checker.judge(history).flaws.length === 0;
    return isValid === hasOrder(loose, 0, step) && (isValid || !hasOrder(history, 0, step)) ? isValid : events;
  });
  t.strictSame(new Set(verdicts), new Set([true, false]));
});

t.test('queue', async (t) => {
  const histories = fc.tuple(moves, fc.nat(), fc.nat(19)).map(([moves, mask, extra]) => {
    const events = eventsOf(moves, (pick, at) => (pick ? { f: 'enqueue', value: at } : { f: 'dequeue', value: null }));
    return [...events, ...lastCall('drain', [...someOf(addedIn(events), mask), ...(extra > 2 ? [] : [extra])])];
  });
  const canTake = (bag, takers, drained) =>
    `${bag.toSorted()}` === `${drained.toSorted()}` ||
    (takers > 0 && bag.some((_, at) => canTake(bag.toSpliced(at, 1), takers - 1, drained)));
  await agrees(t, { model: 'queue' }, histories, (history) => {
    const takers = history.filter(({ f, outcome }) => f === 'dequeue' && outcome === 'info').length;
    const step = (bag, { f, value, result }) =>
      f === 'enqueue' ? [...bag, value] : f === 'dequeue' || canTake(bag, takers, result) ? bag : undefined;
    return hasOrder(history, [], step);
  });
});

/** What is shown has no order by itself, and has one without the call that it blames. */
function isCounterexample({ operation, before, concurrent, settling }, model) {
  const others = [...before, ...concurrent, ...settling].map((other) =>
    other.returnLine <= operation.returnLine ? other : { ...other, outcome: 'info' },
  );
  return hasOrder(others, model.init(), model.step) && !hasOrder([...others, operation], model.init(), model.step);
}

for (const [name, model, callOf, resultOf] of [
  ['mutex', mutex, (pick) => ({ f: pick % 2 ? 'acquire' : 'release', value: null })],
  [
    'register',
    register,
    (pick) => [{ f: 'read' }, { f: 'write', value: pick % 4 }, { f: 'cas', value: [pick % 2, pick % 4] }][pick % 3],
    (call, pick) => call.value ?? [null, 0, 1, 2][pick % 4],
  ],
]) {
  t.test(`${name}, and each counterexample is one`, async (t) => {
    const histories = moves.map((moves) => eventsOf(moves, callOf, resultOf));
    await agrees(t, { model: name }, histories, (history, [flaw]) => {
      if (flaw && !isCounterexample(flaw.counterexample, model)) throw new Error(flaw.details.join('\n'));
      return hasOrder(history, model.init(), model.step);
    });
  });
}

const KEYS = ['x', 'y'];
const transactions = fc.array(
  fc.record({
    steps: fc.array(fc.tuple(fc.constantFrom('r', 'append'), fc.constantFrom(...KEYS)), { minLength: 1, maxLength: 3 }),
    staleness: fc.nat(2),
    overlap: fc.nat(3),
  }),
  { minLength: 2, maxLength: 5, size: 'max' },
);

/** They commit one by one, and each reads from a snapshot that may be old. The last reads everything. */
function runOnSnapshots(transactions) {
  const states = [{ x: [], y: [] }];
  const last = { steps: KEYS.map((key) => ['r', key]), staleness: 0, overlap: 0 };
  const events = [...transactions, last].flatMap(({ steps, staleness, overlap }, process) => {
    const [seen, next] = [states[Math.max(0, process - staleness)], states[process]].map((each) => ({ ...each }));
    const done = steps.map(([f, key], at) => {
      if (f === 'r') return [f, key, seen[key]];
      for (const state of [seen, next]) state[key] = [...state[key], 10 * process + at];
      return [f, key, 10 * process + at];
    });
    states.push(next);
    const asked = done.map(([f, key, value]) => [f, key, f === 'r' ? null : value]);
    return [
      { process, type: 'invoke', value: asked, time: process - overlap - 0.5 },
      { process, type: 'ok', value: done, time: process },
    ];
  });
  return events.sort((a, b) => a.time - b.time);
}

function applyAlone(state, { result }) {
  const next = { ...state };
  for (const [f, key, value] of result) {
    if (f === 'append') next[key] = [...next[key], value];
    else if (`${next[key]}` !== `${value}`) return undefined;
  }
  return next;
}

function mustPrecede(first, second, finalLists) {
  const placeOf = (key, element) => finalLists.find((step) => step[1] === key)[2].indexOf(element);
  return first.result.some(([f, key, value]) =>
    second.result.some(([g, otherKey, other]) => {
      if (key !== otherKey || (f === 'r' && g === 'r')) return false;
      if (f === g) return placeOf(key, value) < placeOf(key, other);
      return f === 'r' ? !value.includes(other) : other.includes(value);
    }),
  );
}

for (const isolation of ['serializable', 'strict-serializable']) {
  t.test(`list-append as ${isolation}, and each cycle is one`, async (t) => {
    const isStrict = isolation.startsWith('strict');
    await agrees(t, { model: 'list-append', isolation }, transactions.map(runOnSnapshots), (history, flaws) => {
      const finalLists = history.find(({ process }) => process === history.length - 1).result;
      for (const { operations, details } of flaws.filter(({ message }) => message.includes('before the next'))) {
        const cycle = operations.map((shown) => history.find(({ invokeLine }) => invokeLine === shown.invoke_line));
        const leads = (first, second) =>
          mustPrecede(first, second, finalLists) || (isStrict && isBefore(first, second));
        if (!cycle.every((each, at) => leads(each, cycle[(at + 1) % cycle.length]))) throw new Error(`${details}`);
      }
      const ordered = history.map((each) => (isStrict ? each : { ...each, invokeLine: 0 }));
      return hasOrder(ordered, { x: [], y: [] }, applyAlone);
    });
  });
}

const committed = (...all) =>
  [all.map((value) => ['invoke', value]), all.map((value) => ['ok', value])].flatMap((events) =>
    events.map(([type, value], process) => ({ process, type, value })),
  );
const append = (key, element) => ['append', key, element];
const read = (key, ...list) => ['r', key, list];

t.test('each anomaly has its name, and the weakest level that forbids it', async (t) => {
  const aborted = committed([append('x', 1)], [read('x', 1)]).map((event) =>
    event.process === 0 && event.type === 'ok' ? { ...event, type: 'fail' } : event,
  );
  const both = (element) => [append('x', element), append('y', element)];
  const anomalies = [
    ['G0', 'read-uncommitted', committed(both(1), both(2), [read('x', 1, 2), read('y', 2, 1)])],
    ['G1a', 'read-committed', aborted],
    ['G1b', 'read-committed', committed([append('x', 1), append('x', 2)], [read('x', 1)])],
    ['G1c', 'read-committed', committed([append('x', 1), read('y', 2)], [append('y', 2), read('x', 1)])],
    ['G-single', 'snapshot-isolation', committed(both(1), [read('x'), read('y', 1)])],
    ['G2', 'serializable', committed([read('x'), append('y', 1)], [read('y'), append('x', 2)])],
  ];
  const levels = ['read-uncommitted', 'read-committed', 'snapshot-isolation', 'serializable'];
  for (const [name, weakest, events] of anomalies) {
    for (const isolation of levels) {
      const checker = await loadChecker({ model: 'list-append', isolation });
      const names = checker.judge(parseHistory(jsonLines(events), 'h', checker)).flaws.map((flaw) => flaw.name);
      t.equal(names.includes(name), levels.indexOf(isolation) >= levels.indexOf(weakest), `${name} under ${isolation}`);
    }
  }
});

t.test("the command reads Jepsen's EDN and JSON, and tells a cycle in words", async (t) => {
  const edn = `; a write skew
    {:process :nemesis, :type :info, :f :start}
    {:process 0, :type :invoke, :f :txn, :value [[:r :x nil] [:append :y 1]]}
    {:process 1, :type :invoke, :f :txn, :value [[:r :y nil] [:append :x 2]]}
    {:process 0, :type :ok, :f :txn, :value [[:r :x []] [:append :y 1]]}
    {:process 1, :type :ok, :f :txn, :value [[:r :y []] [:append :x 2]]}`;
  const json = JSON.stringify(committed([read('x'), append('y', 1)], [read('y'), append('x', 2)]));
  const cwd = temporaryFolder({ 'h.edn': edn, 'h.json': json });
  for (const file of ['h.edn', 'h.json']) {
    const check = (isolation) => weft(['check', '--model', 'list-append', '--isolation', isolation, file], { cwd });
    const [strong, weak] = await Promise.all([check('serializable'), check('snapshot-isolation')]);
    t.strictSame([strong.status, weak.status], [1, 0]);
    t.match(strong.stdout, /T\d comes before T\d: T\d read x as \[\], without T\d's 2/);
  }
});
