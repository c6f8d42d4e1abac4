import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { WebSocket } from 'ws';
import { startCommand } from '../support/command.ts';
import { freePort, holdPort } from '../support/ports.ts';
import { WEFT, weft, weftRun, writeScenario } from '../support/weft.ts';

const TIMEOUT_MS = 200;
const BREAKPOINT_LINE = 4;
const recorded = weftRun(
  writeScenario(
    {
      nodes: [
        { name: 'api', program: 'node', args: ['api.cjs'] },
        { name: 'client', program: 'node', args: ['client.cjs'], workload: true, start_after: ['api:80'] },
        { name: 'busy', program: 'node', args: ['-e', 'while (performance.now() < 100);'] },
        { name: 'idle', program: 'sleep', args: ['1000'] },
      ],
    },
    {
      'api.cjs': `
        require('net').createServer((socket) =>
          socket.on('data', (question) => {
            let answer = question * 2 + 1;
            socket.end(String(answer));
          })).listen(80);`,
      'client.cjs': `
        setTimeout(() => {
          setTimeout(() => { throw new Error('timed out') }, ${TIMEOUT_MS});
          require('net').connect(80, 'api').on('data', (answer) => {
            if (answer != 42) throw new Error('wrong answer');
            process.exit(0);
          }).write('21');
        }, 60000);`,
    },
  ),
);

/** Replays with `node` held, and attaches as DevTools does. */
async function attach(node, at) {
  const { out } = await recorded;
  const port = await freePort();
  const replay = startCommand([...WEFT, 'replay', out, '--inspect', node, '--at', at, '--inspect-port', `${port}`]);
  await replay.printed(/is held at/, 'stderr');
  const [{ webSocketDebuggerUrl }] = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
  const socket = new WebSocket(webSocketDebuggerUrl).on('error', () => {});
  socket.on('message', (text) => {
    const { id, method, result, params } = JSON.parse(text);
    socket.emit(method ?? `answer ${id}`, params ?? result);
  });
  await once(socket, 'open');
  let lastId = 0;
  async function call(method, params = {}) {
    socket.send(JSON.stringify({ id: ++lastId, method, params }));
    return (await once(socket, `answer ${lastId}`))[0];
  }
  const pauseAfter = async (method) => (await Promise.all([once(socket, 'Debugger.paused'), call(method)]))[0][0];
  await pauseAfter('Debugger.enable');
  return { replay, socket, call, pauseAfter };
}

async function stopAtAnswer() {
  const session = await attach('api', '59s');
  await session.call('Debugger.setBreakpointByUrl', { urlRegex: 'api\\.cjs$', lineNumber: BREAKPOINT_LINE });
  const [{ callFrameId }] = (await session.pauseAfter('Debugger.resume')).callFrames;
  const evaluate = async (expression) =>
    (await session.call('Debugger.evaluateOnCallFrame', { callFrameId, expression })).result.value;
  return { ...session, evaluate };
}

t.test('no timeout fires during a long stop at a breakpoint, and the same failure follows', async (t) => {
  const { replay, call, evaluate } = await stopAtAnswer();
  const beforeMs = await evaluate('performance.now()');
  await sleep(2 * TIMEOUT_MS);
  t.equal(await evaluate('answer'), 43);
  t.ok((await evaluate('performance.now()')) - beforeMs < 2, 'virtual time stood still');
  await call('Debugger.resume');
  const { reason } = (await recorded).result;
  t.match(reason, 'wrong answer');
  t.match(await replay.ended, { status: 1, stdout: `failed: ${reason}\nthis is how the recorded run ended` });
});

t.test('closing the debugger resumes the run, and Weft says if it then leaves its path', async (t) => {
  const { replay, socket, evaluate } = await stopAtAnswer();
  await evaluate('answer = 42');
  socket.close();
  t.match(await replay.ended, { status: 4, stdout: /^passed.*\nthe run left its recorded path.*\n.*wrong answer/ });
});

t.test('a node held from its start, beside a busy one, answers and can exit with the debugger attached', async (t) => {
  const { replay, call } = await attach('client', '0s');
  await call('Debugger.resume');
  t.match(await replay.ended, { status: 1, stdout: /this is how the recorded run ended/ });
});

t.test('what cannot be inspected is named', async (t) => {
  const { out } = await recorded;
  const { port, server } = await holdPort();
  t.teardown(() => server.close());
  const refusals = {
    'runs no Node process': ['--inspect', 'idle', '--inspect-port', `${await freePort()}`],
    'already in use': ['--inspect', 'api', '--inspect-port', `${port}`],
    'the run ended at': ['--inspect', 'api', '--at', '1h', '--inspect-port', `${await freePort()}`],
    '--inspect: ': ['--inspect', 'nobody'],
  };
  for (const [stderr, flags] of Object.entries(refusals)) {
    t.match(await weft(['replay', out, ...flags]), { status: 2, stderr });
  }
});
