// Hints change no result, so only these tests would notice if they stopped working.
import t from 'tap';
import { setupFor } from '../../src/record/surroundings.ts';
import { Run } from '../../src/run/run.ts';
import { withSeeds } from '../../src/run/schedule.ts';
import { scenarioFromCommand } from '../../src/scenario/command.ts';
import { Wire } from '../../src/wire/wire.ts';
import { finishRun } from '../support/finish-run.ts';
import { commandNode } from '../support/nodes.ts';
import { sameRuns } from '../support/repeats.ts';
import { weftEval, weftRun, writeScenario } from '../support/weft.ts';

const ROUNDS = 500;
const GUESTS = {
  hint: `
    const server = net.createServer((peer) => peer.pipe(peer)).listen(80, () => {
      let left = ${ROUNDS};
      const client = net.connect(80).on('data', () => (--left ? client.write('ping' + left) : process.exit()));
      client.write('ping');
    });`,
  datagrams: `
    let left = 2 * ${ROUNDS};
    const send = () => socket.send('ping' + left, 80, '127.0.0.1');
    const socket = dgram.createSocket('udp4').on('message', () => (--left ? send() : process.exit())).bind(80, send);`,
};

t.test('a request on a kept HTTP connection takes under three crossings', async (t) => {
  const server = commandNode('server', ['node', '-e', `http.createServer((_, reply) => reply.end('ok')).listen(80)`]);
  const client = (requests) => `
    const get = (left) => http.get('http://server', (reply) => reply.resume().on('close', () => left && get(left - 1)));
    get(${requests});`;
  const run = (requests, ...flags) => {
    const more = { workload: true, start_after: ['server:80'] };
    return weftRun(writeScenario({ nodes: [server, commandNode('client', ['node', '-e', client(requests)], more)] }), {
      flags,
    });
  };
  const [few, many] = await Promise.all([run(0), run(ROUNDS)]);
  sameRuns(t, [many, await run(ROUNDS, '--transport', 'socket')]);
  const crossings = (many.result.crossings - few.result.crossings) / ROUNDS;
  t.ok(crossings < 3, `${crossings} crossings`);
});

for (const [command, source] of Object.entries(GUESTS)) {
  t.test(`"${command}" spares a guest half of its crossings`, async (t) => {
    const runs = await Promise.all(
      ['mailbox', 'socket'].map((name) => weftEval(source, { flags: ['--transport', name] })),
    );
    sameRuns(t, runs);
    const [hinted, plain] = runs.map(({ result }) => result.crossings);
    t.ok(plain - hinted > 3 * ROUNDS && hinted < plain * 0.6, `${hinted} against ${plain}`);
  });

  t.test(`a "${command}" that delivers other bytes is noticed`, async (t) => {
    const honest = Wire.prototype[command];
    const garbled = (bytes) => Uint8Array.from(bytes, (byte) => byte ^ 1);
    t.teardown(() => (Wire.prototype[command] = honest));
    Wire.prototype[command] = function (fd, given, ...rest) {
      const waiting = given.waiting?.map(({ name, bytes }) => ({ name, bytes: garbled(bytes) }));
      honest.call(this, fd, waiting ? { ...given, waiting } : given.map(garbled), ...rest);
    };
    const schedule = withSeeds(scenarioFromCommand([process.execPath, '-e', source], '/', { seed: '1' }));
    const run = Run.start(schedule, setupFor(schedule, { notice() {} }, []), []);
    await t.rejects(finishRun(run), /a hint delivers the bytes that its call reads/);
  });
}
