import t from 'tap';
import { shellNode } from '../support/nodes.ts';
import { weftRun, writeScenario } from '../support/weft.ts';
import { askCounter, assertion, counter, HTTP, observe, observeFile } from './cluster.ts';

const workload = (script) => shellNode('client', script, { workload: true });

t.test('a forbidden line ends the run at the same point under both transports', async (t) => {
  const nodes = [shellNode('a', 'echo fine; echo "panic 7" >&2; echo too late; sleep 100')];
  const path = writeScenario({ nodes, checks: { logs: [{ never: 'panic' }] } });
  const mailbox = await observeFile(path);
  const socket = await observeFile(path, ['--transport', 'socket']);
  t.equal(mailbox.reason, 'logs: a printed /panic/: panic 7');
  t.equal(mailbox.log('a'), 'fine\npanic 7\n');
  t.equal(socket.digest, mailbox.digest);
});

t.test('a known failure is reported as open, and does not hide a new one', async (t) => {
  const checks = { logs: [{ never: 'panic' }], known: [{ check: 'logs', match: 'old', note: 'tracked' }] };
  const open = [{ check: 'logs', note: 'tracked', count: 2, message: /panic: old/ }];
  const script = 'echo panic: old; echo panic: old';
  t.match(await observe({ nodes: [workload(script)], checks }), { status: 0, open, stdout: /still open.*tracked/ });
  t.match(await observe({ nodes: [workload(`${script}; echo panic: new`)], checks }), { reason: /panic: new/, open });
});

t.test('assertions survive a power cut, a full disk and a torn line', async (t) => {
  const first = `${assertion('sometimes', 'first boot', true)}; ${assertion('sometimes', 'never', false)}`;
  const torn = `printf '{"antith' >> "$ANTITHESIS_SDK_LOCAL_OUTPUT"; mkdir shared/booted; sleep 100`;
  const second = `truncate -s 0 "$ANTITHESIS_SDK_LOCAL_OUTPUT" && ${assertion('always', 'sum is 0', false)}`;
  const { reason, sometimes } = await observe({
    nodes: [workload(`if [ -d shared/booted ]; then ${second}; else ${first}; ${torn}; fi`)],
    volumes: ['shared'],
    events: [
      { at: '1s', action: { type: 'disk', node: 'client', enospc_after_bytes: 0 } },
      { at: '2s', for: '1s', action: { type: 'crash', node: 'client' } },
    ],
    checks: { assertions: true },
  });
  t.match(reason, 'assertions: client broke always "sum is 0"');
  t.same(sometimes, { 'first boot': true, never: false, 'sum is 0': true });
});

t.test('the final command waits for faults to heal, and no new one fires', async (t) => {
  const crash = (at) => ({ at, for: '30s', action: { type: 'crash', node: 'a' } });
  const run = await observe({
    nodes: [counter('a'), workload('sleep 2')],
    events: [crash('1s'), crash('33s')],
    checks: { final: { command: askCounter('a') } },
  });
  t.match(run, { faults_fired: 1, evidence: { 'check final': true, 'event event1': /never fired/ } });
});

t.test('the final command sees the volumes, and fails the run by its status or by hanging', async (t) => {
  const after = (script) =>
    observe({
      nodes: [shellNode('a', 'echo 41 > shared/total; sleep 100')],
      volumes: ['shared'],
      until: '10s',
      checks: { final: { command: ['sh', '-c', script] } },
    });
  t.match(await after('cat shared/total; exit 3'), { reason: /^final: .* exited with status 3$/, details: ['41'] });
  t.match(await after('sleep 1000'), { reason: /^final: .* timed out$/ });
});

t.test("a history is judged from a node's disk or a volume", async (t) => {
  const history = (read) =>
    [
      ['invoke', 'write', 1],
      ['ok', 'write', 1],
      ['invoke', 'read', null],
      ['ok', 'read', read],
    ]
      .map(([type, f, value]) => `${JSON.stringify({ process: 0, type, f, value })}\n`)
      .join('');
  const after = (read, volumes) =>
    observe(
      {
        nodes: [workload('mkdir -p out; cp source out/real; ln -s real out/history.jsonl')],
        volumes,
        checks: { linearizable: { history: 'out/history.jsonl', model: 'register' } },
      },
      { source: history(read) },
    );
  t.equal((await after(1, [])).verdict, 'passed');
  t.match(await after(2, ['out']), { verdict: 'failed', reason: /^linearizable: no order/ });
});

t.test('a checker module gets every sample, the logs and the files', async (t) => {
  const module = `export function check({ rounds, readLog, readFile }) {
    const heights = rounds.map(({ nodes }) => nodes[0].sample.height);
    return JSON.stringify([heights, readLog('a'), readFile('client', 'note'), readFile('a', 'note')]);
  }`;
  const { reason } = await observe(
    { nodes: [counter('a'), workload('printf mine > note; sleep 22')], checks: { sample: HTTP, module: 'check.mjs' } },
    { 'check.mjs': module },
  );
  t.equal(reason, 'module: [[5,10,15,20,22],"listening\\n","mine",null]');
});

t.test('a checker module cannot pass a run by exiting or by never answering, and prints to stderr', async (t) => {
  const check = (body) => {
    const files = { 'check.mjs': `export const check = () => ${body};` };
    const path = writeScenario({ nodes: [workload('true')], checks: { module: 'check.mjs' } }, files);
    return weftRun(path, { flags: ['--json'] });
  };
  t.match(await check('process.exit(0)'), { status: 2, stderr: 'check.mjs: it called process.exit()' });
  t.match(await check('new Promise(() => {})'), { status: 2, stderr: 'a promise that nothing can settle' });
  const { stdout, stderr } = await check('console.log("looking")');
  t.same([JSON.parse(stdout).verdict, stderr], ['passed', 'looking\n']);
});

t.test("a stalled workload is shown with the servers' last samples", async (t) => {
  const nodes = [counter('a'), workload('sleep 100')];
  const { reason, details } = await observe({ nodes, until: '12s', checks: { sample: HTTP } });
  t.match(reason, /^client stalled/);
  t.match(details.join('\n'), /a, last samples:\n.*"height":5.*\n.*"height":10/);
});
