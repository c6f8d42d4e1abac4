// Each habit is harmless until a fault meets it, and the workload checks nothing.
import t from 'tap';
import { packagePath } from '../../src/base/package-path.ts';
import { weftReplay, weftRun, writeScenario } from '../support/weft.ts';

const GUEST = packagePath('test/checks/guests/careless.cjs');

function run(habit, events, more = {}) {
  const node = (name, keys) => ({ name, program: process.execPath, args: [GUEST, name, habit], ...keys });
  const nodes = [
    node('store'),
    node('service', { start_after: ['store:7000'] }),
    node('client', { start_after: ['service:8000'], workload: true }),
  ];
  return weftRun(writeScenario({ nodes, events, ...more }));
}

const reset = (port, at) => ({ at, action: { type: 'reset', port } });
const outage = (length) => ({ at: '2s', for: length, action: { type: 'crash', node: 'store', mode: 'kill' } });
const stop = (grace) => ({ at: '2s', for: '11s', action: { type: 'stop', node: 'service', grace } });
const lostDownload = {
  on: { node: 'service', call: 'recv', port: 8000, nth: 4, when: 'after' },
  action: { type: 'reset' },
};
const resets = ['1s', '2s', '3s', '4s'].map((at) => reset(7000, at));

for (const [habit, events, reason] of [
  ['leaks-files', [lostDownload], /^leak: .* still holds the file .*careless\.cjs/],
  ['leaks-children', [reset(7000, '2s')], /^leak: .* still holds a child that runs sleep/],
  ['spins', [reset(7000, '2s')], /^spin: .* stays busy and gets nothing done/],
  ['computes', [reset(7000, '2s')], /^spin: .* stays busy and gets nothing done/],
  ['hurries', [outage('10s')], /^retry_storm: connections from service to store:7000 are retried with no pause/],
  ['forks-retries', [outage('10s')], /^retry_storm: connections from service to store:7000 multiply/],
  ['adds-timers', resets, /^retry_storm: requests from service to store:7000 have multiplied/],
  ['lingers', [stop('10s')], /^shutdown: service was still there, idle, 10s after SIGTERM/],
]) {
  t.test(`a service that ${habit.replace('-', ' ')} fails, and a careful one passes`, async (t) => {
    const [careless, careful] = await Promise.all([run(habit, events), run('careful', events)]);
    t.match(careless.result, { verdict: 'failed', reason });
    t.match(careless.stdout, /after this fault: /);
    t.equal(careful.result.verdict, 'passed', careful.result.reason);
    t.match((await weftReplay(careless.out)).stdout, /the failure is reproduced/);
  });
}

t.test('a pool that has grown is no leak, though a newer connection is made beside it', async (t) => {
  const slow = { at: '1s', for: '2s', action: { type: 'degrade', latency: 'fixed:400ms' } };
  const cut = { on: { node: 'service', call: 'send', port: 7000, nth: 40 }, action: { type: 'reset' } };
  t.match((await run('pools', [slow, cut])).result, { verdict: 'passed' });
});

t.test('a grace that is cut short proves nothing', async (t) => {
  t.match((await run('lingers', [stop('1s')])).result, { verdict: 'passed' });
});

t.test('a built-in check can be switched off, or listed as known', async (t) => {
  const [off, known] = await Promise.all([
    run('leaks-files', [lostDownload], { checks: { leak: false } }),
    run('leaks-files', [lostDownload], { checks: { known: [{ check: 'leak', match: 'careless' }] } }),
  ]);
  t.match(off.result, { verdict: 'passed' });
  t.match(known.result, { verdict: 'passed', open: [{ check: 'leak' }] });
});
