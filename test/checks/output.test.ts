import { join } from 'node:path';
import t from 'tap';
import { checkOutput, checkOutputEnd } from '../../src/checks/checking.ts';
import { temporaryFolder } from '../support/folders.ts';
import { finish, judge, observerFor } from './series.ts';

/** Each write is a node's name with its bytes, or with 'crash' to end that node's output. */
function afterOutput(checks, stream, writes) {
  const observer = observerFor(checks);
  for (const [node, bytes] of writes) {
    if (bytes === 'crash') checkOutputEnd(observer, node, 0n);
    else checkOutput(observer, node, stream, Buffer.from(bytes), 0n);
  }
  return finish(observer);
}

t.test('a forbidden line is found across writes, colours and a missing newline', async (t) => {
  const bytes = [...Buffer.from('ok\r\n\x1b[31mfatal\x1b[0m: café')].map((byte) => ['b', [byte]]);
  const { reason } = await afterOutput({ logs: [{ never: '^fatal: café$' }] }, 'stdout', bytes);
  t.equal(reason, 'logs: b printed /^fatal: café$/: fatal: café');
});

t.test('a pattern looks only at its nodes, and not across a restart', async (t) => {
  const writes = [
    ['a', 'panic\n'],
    ['b', 'pa'],
    ['b', 'crash'],
    ['b', 'nic\n'],
  ];
  t.equal((await afterOutput({ logs: [{ never: 'panic', nodes: ['b'] }] }, 'stderr', writes)).verdict, 'passed');
});

t.test('a line that must appear fails the run by its absence', async (t) => {
  const logs = [{ eventually: 'elected', nodes: ['a', 'b'] }];
  t.equal((await afterOutput({ logs }, 'stdout', [['b', 'elected\n']])).verdict, 'passed');
  t.equal(
    (await afterOutput({ logs }, 'stdout', [['c', 'elected\n']])).reason,
    'logs: no line from a or b matched /elected/',
  );
});

const assertion = (assert_type, message, fields) => [
  'a',
  `${JSON.stringify({ antithesis_assert: { assert_type, message, id: message, hit: true, must_hit: true, ...fields } })}\n`,
];
const afterAssertions = (...writes) => afterOutput({ assertions: true }, 'assertions', writes);

t.test('a broken always and a reached unreachable fail, also after a torn line', async (t) => {
  const broken = assertion('always', 'sum is zero', {
    condition: false,
    location: { file: 'bank.js', begin_line: 9 },
    details: { sum: 5 },
  });
  const { reason, failure } = await afterAssertions(['a', '{"antithesis_as'], ['a', 'crash'], broken);
  t.equal(reason, 'assertions: a broke always "sum is zero"');
  t.same(failure.details, ['at bank.js:9', '{"sum":5}']);
  t.match(
    (await afterAssertions(assertion('reachability', 'no case', { must_hit: false }))).reason,
    /reached unreachable "no case"/,
  );
});

t.test('what did not happen in this run is listed and does not fail it', async (t) => {
  const { verdict, sometimes } = await afterAssertions(
    assertion('always', 'declared', { hit: false, condition: false }),
    assertion('always', 'optional', { hit: false, must_hit: false }),
    assertion('sometimes', 'retried', { condition: false }),
    assertion('sometimes', 'elected', { condition: false }),
    assertion('sometimes', 'elected', { condition: true }),
    assertion('reachability', 'recovery', { hit: false }),
  );
  t.equal(verdict, 'passed');
  t.match(sometimes, { declared: false, retried: false, elected: true, recovery: false });
  t.notOk('optional' in sometimes);
  t.equal((await afterAssertions(['a', '{"antithesis_sdk":{}}\n'])).verdict, 'inconclusive');
});

t.test('the final command must exit with 0 in time', async (t) => {
  const after = (final) =>
    finish(observerFor({ final: { command: ['node', 'audit.js'] } }), { runCommand: async () => final });
  t.equal((await after({ status: 0, output: '' })).verdict, 'passed');
  t.match(await after({ status: 3, output: 'lost 2\n' }), {
    reason: 'final: node audit.js exited with status 3',
    failure: { details: ['lost 2'] },
  });
  t.match((await after({ output: '' })).reason, /timed out/);
  t.equal((await after(undefined)).verdict, 'inconclusive');
});

t.test("a workload's history is judged without its torn last line", async (t) => {
  const after = (text) =>
    finish(observerFor({ linearizable: { history: 'h.jsonl', node: 'c', model: 'register' } }), {
      readFile: (node, path) => (node === 'c' && path === '/app/h.jsonl' ? text : undefined),
    });
  const read = (value) =>
    ['invoke', 'ok'].map((type) => JSON.stringify({ process: 0, type, f: 'read', value })).join('\n');
  t.equal((await after(`${read(null)}\n{"proc`)).verdict, 'passed');
  t.equal((await after(read(1))).reason, 'linearizable: no order of the calls explains the read that ends on line 2');
  t.equal((await after(undefined)).verdict, 'inconclusive');
});

t.test("a user's checker sees every round, and passes, fails or abstains", async (t) => {
  const after = (name, source) => judge({ module: join(temporaryFolder({ [name]: source }), name) }, () => ({}));
  t.equal(
    (await after('a.mjs', 'export const check = ({ rounds }) => `${rounds.length} rounds`')).reason,
    'module: 61 rounds',
  );
  t.equal((await after('b.cjs', 'module.exports = { async check() {} }')).verdict, 'passed');
  t.equal((await after('c.mjs', 'export function check() { throw new Error("lost") }')).reason, 'module: Error: lost');
  t.equal((await after('d.mjs', 'export const check = () => ({ inconclusive: "idle" })')).verdict, 'inconclusive');
  await t.rejects(after('e.mjs', 'export const other = 1'), /must export a function named "check"/);
});

t.test('a checker that was given only part of a log does not pass it', async (t) => {
  const module = join(temporaryFolder({ 'c.mjs': 'export const check = ({ readLog }) => !readLog("a")' }), 'c.mjs');
  t.equal((await finish(observerFor({ module }), { isLogCutOff: (node) => node === 'b' })).verdict, 'passed');
  t.match(await finish(observerFor({ module }), { isLogCutOff: (node) => node === 'a' }), {
    verdict: 'inconclusive',
    reason: 'a printed more',
  });
});
