import t from 'tap';
import { ECONNREFUSED, ECONNRESET, EPIPE } from '../../src/base/errno.ts';
import { applyNetworkAction, healNetworkAction } from '../../src/net/faults.ts';
import { isDead, linkBetween } from '../../src/net/link.ts';
import { accept } from '../../src/net/tcp/listener.ts';
import { MICROSECOND, MILLISECOND, MINUTE, NEVER, SECOND } from '../../src/timeline/time.ts';
import { nextEventNs } from '../../src/timeline/timeline.ts';
import { oneTo } from '../support/size.ts';
import {
  call,
  connectedPair,
  links,
  ONE_MS_LINKS,
  partition,
  PORT,
  receive,
  run,
  send,
  serve,
  startNetwork,
} from './model.ts';

const RESET = { type: 'reset', mode: 'rst' };

/** What a reader gets that wakes at each arrival and then needs 200 µs before it reads again. */
function readsOf(seed, writes) {
  const network = startNetwork({}, BigInt(seed));
  const { client, server } = connectedPair(network);
  applyNetworkAction(network, 'split', { type: 'split' });
  for (const text of writes) {
    send(network, client, text);
    run(network, 100n * MICROSECOND);
  }
  const reads = [];
  while (nextEventNs(network.timeline) < NEVER) {
    run(network, nextEventNs(network.timeline) - network.timeline.nowNs + 200n * MICROSECOND);
    reads.push(`${receive(network, server)}`);
  }
  return reads.join('|');
}

t.test('split cuts a write of three bytes in every possible way', async (t) => {
  const shapes = new Set(oneTo(60).map((seed) => readsOf(seed, ['abc'])));
  t.strictSame([...shapes].sort(), ['abc', 'ab|c', 'a|bc', 'a|b|c']);
});

t.test('split also joins writes', async (t) => {
  t.strictSame([...new Set(oneTo(30).map((seed) => readsOf(seed, ['a', 'b'])))].sort(), ['ab', 'a|b']);
});

t.test('split does not let a busy stream fall far behind', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  applyNetworkAction(network, 'split', { type: 'split' });
  const line = 'a line of text\n';
  for (let count = 0; count < 5000; count++) {
    send(network, client, line);
    run(network, 100n * MICROSECOND);
  }
  run(network, 200n * MILLISECOND);
  t.equal(server.end.receivedBytes, 5000 * line.length);
});

t.test('a reset lands at each step of the handshake', async (t) => {
  const outcomes = [0n, 1n, 2n, 3n].map((steps) => {
    const network = startNetwork(ONE_MS_LINKS);
    const { listener } = serve(network);
    const client = call(network);
    run(network, steps * MILLISECOND);
    applyNetworkAction(network, 'reset', RESET, client);
    run(network);
    return [client.error, accept(listener)?.error, network.firedIds.has('reset')];
  });
  t.strictSame(outcomes, [
    [ECONNREFUSED, undefined, true],
    [ECONNREFUSED, undefined, true],
    [ECONNRESET, undefined, true],
    [ECONNRESET, ECONNRESET, true],
  ]);
});

t.test('a reset by FIN ends both streams, and a later write draws RST', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  applyNetworkAction(network, 'reset', { type: 'reset', mode: 'fin' });
  t.strictSame([client.end.finReceived, server.end.finReceived, client.error], [true, true, 0]);
  send(network, client, 'x');
  run(network);
  t.strictSame([server.end.receivedBytes, client.error], [0, EPIPE]);
});

t.test('a reset takes the anchoring connection, or else those that its filter names', async (t) => {
  const hit = (filter, anchor = () => undefined) => {
    const network = startNetwork();
    const listener = serve(network);
    const clients = [0, 2].map((node) => {
      const client = call(network, { node });
      run(network);
      return client;
    });
    applyNetworkAction(network, 'reset', { ...RESET, ...filter }, anchor(clients, listener));
    return clients.map(({ error }) => error !== 0);
  };
  t.strictSame(hit({}), [true, true]);
  t.strictSame(
    hit({}, (clients) => clients[1]),
    [false, true],
  );
  t.strictSame(
    hit({}, (_, listener) => listener),
    [true, false],
  );
  t.strictSame(hit({ node: 2 }), [false, true]);
  t.strictSame(hit({ port: PORT + 1 }), [false, false]);
});

t.test('faults spare loopback unless the scenario exposes it', async (t) => {
  for (const loopback of [false, true]) {
    const network = startNetwork({ loopback });
    serve(network);
    const client = call(network, { node: 1 });
    run(network);
    applyNetworkAction(network, 'reset', RESET);
    t.strictSame([client.error !== 0, network.firedIds.has('reset')], [loopback, loopback]);
  }
});

t.test('a blackholed connection stays dead after healing, while a new one works', async (t) => {
  const network = startNetwork();
  const { listener, client, server } = connectedPair(network);
  applyNetworkAction(network, 'nat', { type: 'blackhole' });
  t.notOk(network.firedIds.has('nat'), 'it has touched nothing yet');
  healNetworkAction(network, 'nat');
  send(network, client, 'x');
  call(network);
  run(network, MINUTE);
  t.strictSame([server.end.receivedBytes, client.error, listener.listener.queue.length], [0, 0, 1]);
  t.ok(network.firedIds.has('nat'));
});

t.test('a window of latency delays its links only, and only it counts as fired', async (t) => {
  const network = startNetwork(ONE_MS_LINKS);
  const { client, server } = connectedPair(network);
  const latency = { kind: 'fixed', delayNs: SECOND };
  applyNetworkAction(network, 'used', { type: 'degrade', links: links([0, 1]), latency });
  applyNetworkAction(network, 'idle', { type: 'degrade', links: links([0, 2]), latency });
  for (const socket of [client, server]) send(network, socket, 'x');
  run(network, SECOND);
  t.strictSame([client.end.receivedBytes, server.end.receivedBytes], [1, 0]);
  run(network, MILLISECOND);
  t.strictSame([server.end.receivedBytes, [...network.firedIds]], [1, ['used']]);
});

t.test("clear_partition lifts every partition, the scenario's own included", async (t) => {
  const network = startNetwork({ partition: links([0, 1]) });
  partition(network, [2, 1]);
  const isOpen = (from, to) => !isDead(linkBetween(network, network.hosts[from], network.hosts[to]));
  const reachable = () => [isOpen(0, 1), isOpen(2, 1), isOpen(0, 2)];
  t.strictSame(reachable(), [false, false, true]);
  applyNetworkAction(network, 'heal', { type: 'clear_partition' });
  t.strictSame(reachable(), [true, true, true]);
});
