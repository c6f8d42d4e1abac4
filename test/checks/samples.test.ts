import t from 'tap';
import { SECOND } from '../../src/timeline/time.ts';
import { oneTo } from '../support/size.ts';
import { judge, NAMES } from './series.ts';

const safety = { key: '/height', value: '/hash' };
const liveness = { progress: ['/epoch', '/index'], within: '30s' };
const rejoin = { progress: '/height', within: '30s' };
const down = { isUp: false, error: 'connection refused' };
const block = (height, hash = `h${height}`) => ({ sample: { height, hash } });
const checkpoint = (slot) => ({ sample: { epoch: Math.floor(slot / 20), index: slot % 20, height: 7 } });
const verdictOf = async (checks, viewAt) => (await judge(checks, viewAt)).verdict;

t.test('nodes at different heights, or with no hash yet, do not disagree', async (t) => {
  t.equal(
    await verdictOf({ safety }, (name, second) =>
      name === 'a' && second < 100 ? block(second, null) : block(second + 5 * NAMES.indexOf(name)),
    ),
    'passed',
  );
});

t.test('two hashes at one height fail, even when they are seen minutes apart', async (t) => {
  const { reason, failure } = await judge({ safety }, (name, second) =>
    name === 'd' && second === 200 ? block(10, 'fork') : block(second),
  );
  t.equal(reason, 'safety: a and d disagree on /hash at /height 10');
  t.same(failure.details.slice(0, 2), ['a said "h10" at 10s', 'd said "fork" at 3.33m']);
});

t.test('a key is still compared after a hundred thousand others', async (t) => {
  const blocks = (second) => Object.fromEntries(oneTo(2000).map((at) => [second * 1000 + at, 'x']));
  const { reason } = await judge({ safety: { each: '/blocks', value: '' } }, (name, second) =>
    name === 'a' ? { sample: { blocks: second < 300 ? blocks(second) : { 1: 'y' } } } : down,
  );
  t.equal(reason, 'safety: a contradicts a much earlier report of the value at /blocks "1"');
});

t.test('a node may not change its own value', async (t) => {
  const viewAt = (name, second) => (name === 'b' ? { sample: { blocks: { 7: second < 150 ? 'x' : 'y' } } } : down);
  t.equal(
    (await judge({ safety: { each: '/blocks', value: '' } }, viewAt)).reason,
    'safety: b changed the value at /blocks "7"',
  );
});

t.test('a quiet chain, whose index wraps and whose height stands still, is no stall', async (t) => {
  t.equal(await verdictOf({ liveness }, (_, second) => checkpoint(second)), 'passed');
  t.equal(
    await verdictOf({ liveness: { ...liveness, progress: '/height' } }, (_, second) => checkpoint(second)),
    'failed',
  );
});

t.test('the time before genesis is no stall', async (t) => {
  const viewAt = (_, second) => checkpoint(Math.max(0, second - 120));
  t.equal(await verdictOf({ liveness: { ...liveness, genesis: '2m' } }, viewAt), 'passed');
  t.equal(await verdictOf({ liveness }, viewAt), 'failed');
});

t.test('a lost quorum is no stall, and the bound starts afresh when it returns', async (t) => {
  const outage =
    (faultOf, resumeSecond = 220) =>
    (name, second) => ({
      ...checkpoint(second < resumeSecond ? Math.min(second, 50) : second),
      ...(second > 50 && second < 200 && faultOf(name)),
    });
  const twoDown = (name) => name < 'c' && down;
  const twoCutOff = (name) => name < 'c' && { cutFrom: ['c', 'd'] };
  const oneCutOff = (name) => name === 'a' && { cutFrom: NAMES };
  t.equal(await verdictOf({ liveness }, outage(twoDown)), 'passed');
  t.equal(await verdictOf({ liveness }, outage(twoCutOff)), 'passed');
  t.equal(await verdictOf({ liveness }, outage(oneCutOff)), 'failed');
  t.equal(await verdictOf({ liveness: { ...liveness, quorum: 2 } }, outage(twoDown)), 'failed');
  t.equal(await verdictOf({ liveness: { ...liveness, quorum: '2f+1' } }, outage(twoDown)), 'passed');
  t.equal((await judge({ liveness }, outage(twoDown, 290))).failure.atNs, 235n * SECOND);
});

t.test('a stall shows the last samples of every node', async (t) => {
  const { reason, failure } = await judge({ liveness }, (name, second) =>
    name === 'd' ? down : checkpoint(Math.min(second, 45)),
  );
  t.equal(reason, 'liveness: /epoch, /index stayed at (2, 5) for 35s while a quorum was up and connected');
  t.match(
    failure.details.join('\n'),
    /a, last samples:\n {2}70s {"epoch":2.*d, last samples:\n {2}70s no answer: connection refused/s,
  );
});

t.test('markers in decimal or hexadecimal strings compare as numbers', async (t) => {
  const viewAt = (name, second) => block(name === 'a' ? `0x${second.toString(16)}` : String(second));
  t.equal(await verdictOf({ liveness: rejoin }, viewAt), 'passed');
});

/** Node d is down from 50 s to 100 s. */
const restart = (viewAfter) => (name, second) => {
  if (name !== 'd' || second <= 50) return block(second);
  return second < 100 ? down : { boots: 2, ...viewAfter(second) };
};

const stuck = restart(() => block(50));

t.test('a restarted node that trails a moving frontier by a moment has rejoined', async (t) => {
  const trailing = restart((second) => block(second < 120 ? 50 : second - 2));
  t.equal(await verdictOf({ rejoin }, trailing), 'passed');
});

t.test('a restarted node that is stuck, silent or too slow fails to rejoin', async (t) => {
  const silent = restart(() => ({ error: 'timed out' }));
  const slow = restart((second) => block(second - 20));
  t.equal(
    (await judge({ rejoin }, stuck)).reason,
    "rejoin: d restarted and has not caught up after 35s: its /height is at 50 and the cluster's is at 130",
  );
  t.match((await judge({ rejoin }, silent)).reason, /is not reported/);
  t.equal(await verdictOf({ rejoin }, slow), 'failed');
});

t.test('the rejoin bound does not run while the node is cut off', async (t) => {
  const cutOff = (second) => ({ ...block(second < 220 ? 50 : second), cutFrom: second < 200 ? NAMES : [] });
  t.equal(await verdictOf({ rejoin }, restart(cutOff)), 'passed');
});

t.test('a check that saw no data is inconclusive', async (t) => {
  for (const checks of [{ safety }, { liveness }, { rejoin }]) {
    t.match(await judge(checks, () => ({ sample: { other: 1 } })), {
      verdict: 'inconclusive',
      reason: /no sample had/,
    });
  }
  t.match((await judge({ safety }, () => down)).reason, /a gave no sample: connection refused/);
  t.match((await judge({ liveness }, (name) => (name === 'a' ? checkpoint(0) : down))).reason, /no quorum lasted 30s/);
});

t.test('a stall in a run that is shorter than the bound is inconclusive', async (t) => {
  const patient = { liveness: { ...liveness, within: '10m' } };
  t.match(await judge(patient, (_, second) => checkpoint(Math.min(second, 20))), {
    verdict: 'inconclusive',
    reason: 'nothing advanced after 20s',
  });
  t.equal(await verdictOf(patient, (_, second) => checkpoint(second)), 'passed');
});

t.test('safety is inconclusive until every node has been compared with another', async (t) => {
  const alone = await judge({ safety }, (name, second) => (name === 'a' ? block(second) : down));
  t.match(alone, { verdict: 'inconclusive', reason: /no report of a or b or c or d shared its key/ });
  const apart = await judge({ safety }, (name, second) => block(name === 'd' ? 1000 + second : second));
  t.match(apart, { verdict: 'inconclusive', reason: /no report of d shared its key/ });
});

t.test('rejoin is inconclusive without a restart, and while a node is still behind', async (t) => {
  t.match(await judge({ rejoin }, (_, second) => block(second)), {
    verdict: 'inconclusive',
    reason: /no sampled node restarted/,
  });
  t.match(await judge({ rejoin: { ...rejoin, within: '250s' } }, stuck), {
    verdict: 'inconclusive',
    reason: /ended before d had caught up/,
  });
});

t.test('liveness is inconclusive if the run ends in a stall, or before progress follows an outage', async (t) => {
  t.equal(await verdictOf({ liveness }, (_, second) => checkpoint(Math.min(second, 280))), 'inconclusive');
  const lateOutage = (_, second) => (second > 280 && second < 295 ? down : checkpoint(Math.min(second, 280)));
  t.equal(await verdictOf({ liveness }, lateOutage), 'inconclusive');
});

t.test('a known failure is reported as open and hides no new one', async (t) => {
  const checks = { safety, rejoin, known: [{ check: 'rejoin', match: '^d restarted', note: 'slow import' }] };
  t.match(await judge(checks, stuck), { verdict: 'passed', open: [{ note: 'slow import', count: 1 }] });
  const forks = restart((second) => block(50, second > 200 ? 'fork' : undefined));
  t.match(await judge(checks, forks), { verdict: 'failed', reason: /^safety/, open: [{ count: 1 }] });
});
