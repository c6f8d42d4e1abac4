import t from 'tap';
import { shellNode } from '../support/nodes.ts';
import { writeScenario } from '../support/weft.ts';
import { askCounter, counter, guest, HTTP, observe, observeFile } from './cluster.ts';

const safety = { key: '/height', value: '/hash' };
const liveness = { progress: '/height', within: '20s' };
const workload = (seconds) => shellNode('client', `sleep ${seconds}`, { workload: true });

t.test('nodes are sampled every five seconds and at the end, however they frame their answers', async (t) => {
  const nodes = ['length', 'chunked', 'close', 'error', 'none'].map((name) => counter(name, `--framing=${name}`));
  const { reason, samples } = await observe({ nodes: [...nodes, workload(12)], checks: { sample: HTTP, safety } });
  const answers = (name) =>
    samples().flatMap(({ node, sample, error }) => (node === name ? (error ?? sample.height) : []));
  t.match(reason, /no report of error or none .*error gave no sample: HTTP status 503/);
  for (const name of ['length', 'chunked', 'close']) t.same(answers(name), [5, 10, 12]);
  t.equal(answers('error')[0], 'HTTP status 503 warming');
  t.equal(answers('none')[0], 'the answer is not HTTP');
});

t.test('a fork ends the run when it is seen, and forks at other heights are the same failure', async (t) => {
  const forkAt = (height) =>
    observe({
      nodes: [counter('a'), counter('b', `--fork-at=${height}`), workload(600)],
      checks: { sample: HTTP, safety },
    });
  const early = await forkAt(8);
  const late = await forkAt(18);
  t.match(early, { status: 1, end: 'check', reason: 'safety: a and b disagree on /hash at /height 10' });
  t.match(early.virtual_time_ns, /^100\d{8}$/);
  t.match(late, { reason: /height 20/, signature: early.signature });
});

t.test('a deadlocked node is a stall that shows its samples, its log and what it waits on', async (t) => {
  const { reason, details } = await observe({
    nodes: [counter('a', '--stop-at=9')],
    checks: { sample: HTTP, liveness },
  });
  t.equal(reason, 'liveness: /height stayed at 9 for 25s while a quorum was up and connected');
  for (const part of [/35s {"height":9/, / listening/, /is waiting for .*7000/]) t.match(details.join('\n'), part);
});

t.test('sampling does not keep a world at rest going', async (t) => {
  const checks = { sample: HTTP, liveness };
  const { reason, samples } = await observe({ nodes: [counter('a')], until: '30d', checks });
  t.equal(reason, 'nothing can happen any more');
  t.ok(samples().length < 20);
});

t.test('a check that saw no data is inconclusive, and says why', async (t) => {
  const checks = { sample: { http: { port: 7001 } }, safety };
  t.match(await observe({ nodes: [shellNode('a', 'sleep 60'), workload(6)], checks }), {
    status: 3,
    reason: /no sample had .*a gave no sample: connection refused/,
  });
});

t.test('a pause, a slow link, a lossy link and a partition excuse a stall, and slight trouble does not', async (t) => {
  const nodes = [guest('a', 'pinger.cjs', '10.10.0.2'), guest('b', 'pinger.cjs', '10.10.0.1')];
  const checks = { sample: HTTP, liveness };
  const events = [
    { type: 'pause', node: 'b' },
    { type: 'degrade', latency: 'fixed:300ms' },
    { type: 'degrade', loss: 0.95 },
    { type: 'activate_partition', spec: 'a>b' },
  ].map((action, index) => ({ at: `${12 + index * 50}s`, for: '40s', action }));
  const excused = await observe({ nodes, events, until: '220s', checks });
  t.match(excused, { verdict: 'passed', faults_fired: 4 });
  t.match(
    excused.samples().find(({ error }) => error),
    { node: 'b', error: 'timed out after 5s' },
  );

  const slight = [{ at: '1s', action: { type: 'degrade', latency: 'fixed:1ms' } }];
  const stuck = await observe({ nodes: [counter('a', '--stop-at=9'), nodes[1]], events: slight, until: '60s', checks });
  t.match(stuck.reason, /^liveness/);
});

t.test('a command samples through every fault, and both transports agree on the run', async (t) => {
  const scenario = {
    nodes: [counter('a'), workload(12)],
    events: [
      { at: '1s', action: { type: 'degrade', loss: 1 } },
      { at: '1s', action: { type: 'dns', failure: 'timeout' } },
      { at: '2s', for: '1s', action: { type: 'pause', node: 'a' } },
    ],
    checks: { sample: { command: askCounter('{node}') }, safety, final: { command: askCounter('a') } },
  };
  const path = writeScenario(scenario);
  const mailbox = await observeFile(path);
  const socket = await observeFile(path, ['--transport', 'socket']);
  t.match(mailbox.evidence, { 'check sample': true, 'check final': true, 'event event0': /never fired/ });
  t.same(
    mailbox.samples().map(({ sample }) => sample.height),
    [5, 10, 12],
  );
  t.equal(socket.digest, mailbox.digest);
});

t.test('a command that fails or hangs gives no sample, and one that is missing is a mistake', async (t) => {
  const nodes = [shellNode('a', 'sleep 60'), shellNode('b', 'sleep 60'), workload(1)];
  const command = ['sh', '-c', '[ {node} = a ] && sleep 600; echo "no luck" >&2; exit 4'];
  const { samples } = await observe({ nodes, checks: { sample: { command, timeout: '2s' } } });
  t.same(
    samples().map(({ error }) => error),
    ['timed out after 2s', 'the command exited with status 4: no luck'],
  );
  t.match(await observe({ nodes, checks: { sample: { command: ['no-such-program'] } } }), {
    status: 2,
    stderr: /cannot run no-such-program/,
  });
});
