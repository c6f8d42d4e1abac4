// After a change, replay says "gone" only if the bug is.
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { seedsForRate } from '../../src/replay/rate.ts';
import { runCommand, succeeded } from '../support/command.ts';
import { temporaryFolder } from '../support/folders.ts';
import { needs } from '../support/needs.ts';
import { commandNode } from '../support/nodes.ts';
import { weft, weftExec, weftReplay, weftRun, writeScenario } from '../support/weft.ts';

async function saveFailure(files, ...args) {
  const cwd = temporaryFolder(files);
  const { status, stdout } = await weft(['hunt', '--seeds', '1..200', '--out', 'found', ...args], { cwd });
  if (status !== 1) throw new Error(stdout);
  return { cwd, replay: (env = {}) => weft(['replay', 'found'], { cwd, env }) };
}

const STORE = `const fs = require('node:fs');
if (fs.existsSync('state.json')) JSON.parse(fs.readFileSync('state.json', 'utf8'));
for (let n = 0; n < 3; n++) fs.writeFileSync('state.json', JSON.stringify({ n }));
`;

t.test('a torn file survives unrelated edits and a new name, and is gone after its fix', async (t) => {
  const { cwd, replay } = await saveFailure({ 'store.js': STORE }, '--chaos', 'power-loss', '--', 'node', 'store.js');
  const after = (source) => (writeFileSync(join(cwd, 'store.js'), source), replay());
  const edits = [
    `require('node:fs').writeFileSync('app.pid', String(process.pid));\n${STORE}`,
    `require('node:zlib'); Array.from({ length: 30 }, Math.random);\n${STORE}`,
    STORE.replaceAll('state.json', 'visits.json'),
  ];
  for (const source of edits) t.match(await after(source), { status: 1, stdout: 'the failure is still there' }, source);
  const fixed = STORE.replace(
    /fs.writeFileSync.*/,
    `fs.writeFileSync('new', '{}', { flush: true }), fs.renameSync('new', 'state.json');`,
  );
  t.match(await after(fixed), {
    status: 0,
    stdout: /the failure is gone: the faults still fired in \d\d+ of \d+ runs.*at \d+ sites/s,
  });
  t.match(await after('// Nothing is saved any more.'), { status: 3, stdout: 'the faults never fired' });
});

t.test('a fault is tried at every occurrence of its site', async (t) => {
  // Only a kill after the write of one certain number does harm.
  const counter = (fatal) => `[ "$(cat count 2> /dev/null)" = ${fatal} ] && [ ! -e done ] && exit 1
    for n in $(seq 30); do rm -f done; echo $n 1<> count; [ $n = ${fatal} ] || sleep 0; : > done; done`;
  const events = [
    {
      on: { node: 'a', call: 'write', file: 'count', nth: 3, when: 'after' },
      action: { type: 'crash', node: 'a', mode: 'kill' },
    },
  ];
  const path = writeScenario(
    { nodes: [commandNode('a', ['sh', 'count.sh'], { workload: true })], events },
    { 'count.sh': counter(3) },
  );
  const { out, status } = await weftRun(path);
  t.equal(status, 1);
  writeFileSync(join(dirname(path), 'count.sh'), counter(27));
  t.match(await weftReplay(out), { status: 1, stdout: /a's 27th write to count.*is still there/s });
});

t.test('a failure that needed no fault gets new seeds', async (t) => {
  const source = `if (Math.random() < 0.15) throw new Error('duplicate id');`;
  const { cwd, replay } = await saveFailure({ 't.js': source }, '--', 'node', 't.js');
  writeFileSync(join(cwd, 't.js'), `Math.random();\n${source}`);
  t.match(await replay(), { status: 1, stdout: 'the failure is still there' });
  writeFileSync(join(cwd, 't.js'), '');
  t.match(await weft(['replay', 'found', '--budget', '1ms'], { cwd }), {
    status: 3,
    stdout: /only \d+ of the \d+ runs .* raise --budget/,
  });
});

t.test('a rarer failure needs more seeds to be gone', async (t) => {
  const chanceOfMissing = (runs, failures) => (1 - failures / runs) ** seedsForRate({ runs, failures });
  for (const [runs, failures] of [
    [2, 1],
    [30, 1],
    [1000, 1],
    [1000, 40],
  ]) {
    t.ok(chanceOfMissing(runs, failures) < 0.01);
  }
  t.ok(seedsForRate({ runs: 1, failures: 1 }) >= 48);
});

t.test("replay finds programs on today's PATH, and says so", async (t) => {
  const tools = (status) => {
    const folder = temporaryFolder({ tool: `#!/bin/sh\nexit ${status}` });
    chmodSync(join(folder, 'tool'), 0o755);
    return { PATH: `${folder}:${process.env.PATH}` };
  };
  const { out } = await weftRun(writeScenario({ nodes: [commandNode('a', ['tool'], { workload: true })] }), {
    env: tools(1),
  });
  t.match(await weftReplay(out), { status: 1, stdout: 'is reproduced' }, 'where it was, if PATH has none');
  t.match(await weftReplay(out, { env: tools(1) }), { status: 1, stderr: 'PATH finds the programs elsewhere' });
  t.match(await weftReplay(out, { env: tools(0) }), { status: 0, stdout: 'the failure is gone' });
});

t.test('a file that was only looked for, a link and a checker module are changes too', async (t) => {
  const probing = await saveFailure({}, '--', 'test', '-e', '.env');
  symlinkSync('/etc/passwd', join(probing.cwd, '.env'));
  t.match(await probing.replay(), {
    status: 0,
    stdout: 'the failure is gone',
    stderr: 'have come, gone or changed: .env',
  });

  const scenario = JSON.stringify({ nodes: [commandNode('a', ['true'])], checks: { module: 'check.mjs' } });
  const checked = await saveFailure(
    { 's.json': scenario, 'check.mjs': 'export const check = () => "wrong"' },
    's.json',
  );
  writeFileSync(join(checked.cwd, 'check.mjs'), 'export const check = () => true');
  t.match(await checked.replay(), {
    status: 0,
    stdout: 'the failure is gone',
    stderr: 'the code has changed: check.mjs',
  });
});

t.test('a certificate that is made after a run is valid in its replay', needs('openssl'), async (t) => {
  const cwd = temporaryFolder({ 'cert.pem': 'none yet' });
  const verify = ['sh', '-c', 'openssl verify -CAfile cert.pem cert.pem'];
  const { out } = await weftExec([...verify.slice(0, 2), `${verify[2]}; true`], {
    cwd,
    flags: ['--start-time', '2021-01-01'],
  });
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 -subj /CN=localhost';
  succeeded(await runCommand(['openssl', ...request.split(' ')], { cwd }));
  t.match(await weftReplay(out, { cwd }), { stdout: 'cert.pem: OK', stderr: 'a certificate is newer' });
  t.match(await weftExec(verify, { cwd }), { status: 0 }, 'and in a seeded run of the same day');
});
