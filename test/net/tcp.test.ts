import t from 'tap';
import { EADDRINUSE, ECONNREFUSED, ECONNRESET, ENETUNREACH, EPIPE, ETIMEDOUT } from '../../src/base/errno.ts';
import { clientEnd, clientReceive, clientSend, clientState, dial } from '../../src/net/client.ts';
import { applyNetworkAction, healNetworkAction } from '../../src/net/faults.ts';
import { isListening, listeners, setNodeUp } from '../../src/net/network.ts';
import { bind } from '../../src/net/ports.ts';
import { ACK, FIN, SYN } from '../../src/net/tap.ts';
import { closeTcp, shutdown } from '../../src/net/tcp/close.ts';
import { connect } from '../../src/net/tcp/handshake.ts';
import { accept } from '../../src/net/tcp/listener.ts';
import { sendRoom } from '../../src/net/tcp/send.ts';
import { MILLISECOND, MINUTE, NEVER, SECOND } from '../../src/timeline/time.ts';
import {
  call,
  connectedPair,
  ONE_MS_LINKS,
  partition,
  PORT,
  receive,
  run,
  SECOND_NODE,
  send,
  serve,
  startNetwork,
  tcpSocket,
} from './model.ts';

const KEEP_ALIVE = { keepAlive: 1, keepIdleSeconds: 10, keepIntervalSeconds: 2, keepProbes: 3 };

function cutPower(network, node, sockets) {
  for (const socket of sockets) closeTcp(network, socket, true);
  setNodeUp(network, node, false);
}

function secondsUntilQuiet(network) {
  const startNs = network.timeline.nowNs;
  run(network);
  return Number((network.timeline.nowNs - startNs) / (100n * MILLISECOND)) / 10;
}

t.test('a handshake takes a round trip for the client and half as much again for the server', async (t) => {
  const network = startNetwork(ONE_MS_LINKS);
  const { listener } = serve(network);
  const client = call(network);
  run(network, 2n * MILLISECOND - 1n);
  t.equal(client.end.state, 'connecting');
  run(network, 1n);
  t.strictSame([client.end.state, listener.queue.length], ['open', 0]);
  run(network, MILLISECOND);
  t.strictSame(accept(listener).end.remote, client.local);
});

t.test('a write costs one event and leaves no timer, even with keep-alive on', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network, KEEP_ALIVE);
  send(network, client, 'ping');
  t.equal(run(network), 1);
  t.equal(`${receive(network, server)}`, 'ping');
  t.equal(run(network), 0);
});

t.test('a closed port refuses, and a node that is down lets SYNs time out after 127 s', async (t) => {
  const network = startNetwork();
  const refused = call(network);
  run(network);
  t.equal(refused.error, ECONNREFUSED);
  setNodeUp(network, 1, false);
  const ignored = call(network);
  t.equal(secondsUntilQuiet(network), 127);
  t.equal(ignored.error, ETIMEDOUT);
});

t.test("each node's localhost is its own, and the rest of the internet is unreachable", async (t) => {
  const network = startNetwork();
  serve(network, { address: '127.0.0.1' });
  const clients = [{ node: 1, address: '127.0.0.1' }, { address: '127.0.0.1' }, {}].map((how) => call(network, how));
  run(network);
  t.strictSame(
    clients.map(({ error }) => error),
    [0, ECONNREFUSED, ECONNREFUSED],
  );
  t.equal(connect(network, tcpSocket(network, 0), { address: '192.0.2.1', port: 80 }), -ENETUNREACH);
  t.strictSame(network.unreachable, ['192.0.2.1:80']);
});

t.test('an IPv6 wildcard takes IPv4 unless it is v6-only', async (t) => {
  for (const [v6Only, error] of [
    [0, 0],
    [1, ECONNREFUSED],
  ]) {
    const network = startNetwork();
    serve(network, { address: '::', options: { v6Only } });
    const client = call(network);
    run(network);
    t.equal(client.error, error);
  }
});

t.test('a full backlog drops a SYN, whose retry gets in once there is room', async (t) => {
  const network = startNetwork();
  const { listener } = serve(network, { backlog: 0 });
  call(network);
  run(network);
  const late = call(network);
  run(network, 500n * MILLISECOND);
  t.equal(late.end.state, 'connecting');
  accept(listener);
  run(network, 600n * MILLISECOND);
  t.equal(late.end.state, 'open');
});

t.test('a writer runs out of room, and gets more only once the news of a read has travelled', async (t) => {
  const network = startNetwork(ONE_MS_LINKS);
  const { client, server } = connectedPair(network, { sendBufferBytes: 6000, receiveBufferBytes: 3000 });
  t.equal(send(network, client, Buffer.alloc(20_000)) + send(network, client, Buffer.alloc(20_000)), 8954);
  run(network);
  receive(network, server, 1000);
  t.equal(run(network), 0, 'a small read wakes nobody');
  receive(network, server, 1000);
  t.equal(sendRoom(client.end), 0);
  run(network);
  t.equal(sendRoom(client.end), 2000);
});

t.test('after a half-close the other direction still flows', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  shutdown(network, client, false, true);
  run(network);
  send(network, server, 'late');
  run(network);
  t.strictSame([server.end.finReceived, `${receive(network, client)}`, client.end.finReceived], [true, 'late', false]);
});

t.test('a close sends RST in place of FIN when data is unread or linger is zero', async (t) => {
  for (const [unread, options] of [
    ['unread', {}],
    ['', { linger: 1 }],
  ]) {
    const network = startNetwork();
    const { client, server } = connectedPair(network, options);
    send(network, client, unread);
    run(network);
    closeTcp(network, server, false);
    run(network);
    t.strictSame([client.error, client.end.finReceived], [ECONNRESET, false]);
  }
});

t.test('a write to a peer that has closed is accepted, and then gives EPIPE', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  closeTcp(network, server, false);
  run(network);
  t.equal(send(network, client, 'x'), 1);
  run(network);
  t.equal(client.error, EPIPE);
});

t.test('TIME_WAIT holds a port for a minute, and sets no timer', async (t) => {
  const network = startNetwork();
  const { listener, server } = connectedPair(network);
  for (const socket of [server, listener]) closeTcp(network, socket, false);
  t.equal(secondsUntilQuiet(network), 0);
  const rebind = () => bind(network, tcpSocket(network, 1), { address: '0.0.0.0', port: PORT });
  t.equal(rebind(), -EADDRINUSE);
  run(network, MINUTE);
  t.equal(rebind(), 0);
});

t.test('listeners that share a port with SO_REUSEPORT share its connections', async (t) => {
  const network = startNetwork();
  const sockets = [0, 1].map(() => serve(network, { options: { reusePort: 1 } }));
  for (let count = 0; count < 10; count++) call(network);
  run(network);
  t.strictSame(
    sockets.map(({ listener }) => listener.queue.length),
    [5, 5],
  );
  t.strictSame(listeners(network), [{ node: 1, port: PORT, fixedPort: true, guestConnections: 10 }]);
  for (const socket of sockets) closeTcp(network, socket, false);
  t.strictSame([isListening(network, 1, PORT), network.listenersChanged], [false, 4]);
});

t.test('a long partition ends in ETIMEDOUT after 924.6 s, or at TCP_USER_TIMEOUT', async (t) => {
  for (const [userTimeoutMs, seconds] of [
    [0, 924.6],
    [5000, 5],
  ]) {
    const network = startNetwork();
    const { client } = connectedPair(network, { userTimeoutMs });
    partition(network, [0, 1], [1, 0]);
    send(network, client, 'x');
    t.strictSame([secondsUntilQuiet(network), client.error], [seconds, ETIMEDOUT]);
  }
});

t.test('with only the way back cut, data arrives and its sender times out', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  partition(network, [1, 0]);
  send(network, client, 'heard');
  run(network);
  t.strictSame([`${receive(network, server)}`, client.error, [...network.firedIds]], ['heard', ETIMEDOUT, ['cut']]);
});

t.test('after a partition heals, data waits for the backed-off retransmission', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  partition(network, [0, 1]);
  send(network, client, 'x');
  run(network, 7n * SECOND);
  healNetworkAction(network, 'cut');
  t.equal(secondsUntilQuiet(network), 5.6);
  t.equal(`${receive(network, server)}`, 'x');
});

t.test('a power cut is silent, and the restarted node answers with RST', async (t) => {
  const network = startNetwork();
  const { listener, client, server } = connectedPair(network);
  cutPower(network, 1, [listener, server]);
  t.equal(run(network), 0);
  send(network, client, 'x');
  run(network, 10n * SECOND);
  t.equal(client.error, 0);
  setNodeUp(network, 1, true);
  serve(network);
  run(network);
  t.equal(client.error, ECONNRESET);
});

t.test('what a closed socket had yet to send is lost with the power', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  partition(network, [0, 1]);
  send(network, client, 'x');
  closeTcp(network, client, false);
  cutPower(network, 0, []);
  setNodeUp(network, 0, true);
  healNetworkAction(network, 'cut');
  run(network);
  t.strictSame([server.end.receivedBytes, server.end.finReceived], [0, false]);
});

t.test('keep-alive gives up on a dead peer, and learns from a restarted one at the first probe', async (t) => {
  for (const [restarts, seconds, error] of [
    [false, 16, ETIMEDOUT],
    [true, 10, ECONNRESET],
  ]) {
    const network = startNetwork(ONE_MS_LINKS);
    const { listener, client, server } = connectedPair(network, KEEP_ALIVE);
    cutPower(network, 1, [listener, server]);
    setNodeUp(network, 1, restarts);
    run(network, BigInt(seconds) * SECOND - 10n * MILLISECOND);
    t.equal(client.error, 0);
    run(network, 20n * MILLISECOND);
    t.equal(client.error, error);
  }
});

t.test('keep-alive rides out a partition that heals before the last probe', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network, KEEP_ALIVE);
  partition(network, [0, 1], [1, 0]);
  run(network, 13n * SECOND);
  healNetworkAction(network, 'cut');
  run(network);
  t.strictSame([client.end.state, server.end.state], ['open', 'open']);
});

t.test('a writer that waits for room notices that its peer lost power', async (t) => {
  const network = startNetwork();
  const { listener, client, server } = connectedPair(network, { sendBufferBytes: 5000, receiveBufferBytes: 5000 });
  while (send(network, client, Buffer.alloc(4000)) > 0);
  run(network);
  cutPower(network, 1, [listener, server]);
  run(network);
  t.equal(client.error, ETIMEDOUT);
});

t.test('bandwidth paces a transfer, is shared, and stops mattering once it is healed', async (t) => {
  const network = startNetwork();
  const { listener, client, server } = connectedPair(network);
  const second = call(network);
  run(network);
  applyNetworkAction(network, 'slow', { type: 'degrade', bandwidthBytesPerSecond: 100_000 });
  for (const socket of [client, second]) send(network, socket, Buffer.alloc(1_000_000));
  run(network, 2n * SECOND);
  for (const { end } of [server, accept(listener.listener)]) t.ok(Math.abs(end.receivedBytes - 100_000) < 3000);
  healNetworkAction(network, 'slow');
  const healedNs = network.timeline.nowNs;
  run(network, NEVER, () => receive(network, server));
  t.ok(network.timeline.nowNs - healedNs < SECOND / 2n);
  t.equal(server.end.receivedBytes, 1_000_000);
});

t.test('what the reader has no room for waits at the sender, and is lost with it', async (t) => {
  for (const isPowerCut of [true, false]) {
    const network = startNetwork();
    const { client, server } = connectedPair(network);
    t.equal(send(network, client, Buffer.alloc(1_000_000)), 1_000_000);
    run(network);
    closeTcp(network, client, isPowerCut);
    let readBytes = receive(network, server).length;
    run(network, NEVER, () => (readBytes += receive(network, server).length));
    t.same([readBytes, server.end.finReceived], isPowerCut ? [129_024, false] : [1_000_000, true]);
  }
});

t.test('a reader that keeps up gets a larger buffer, unless it has chosen one', async (t) => {
  const roundTripsFor = (options) => {
    const network = startNetwork(ONE_MS_LINKS);
    const { client, server } = connectedPair(network, options);
    const startNs = network.timeline.nowNs;
    send(network, client, Buffer.alloc(2_500_000));
    run(network, NEVER, () => receive(network, server));
    return Number(network.timeline.nowNs - startNs) / 2e6;
  };
  t.ok(roundTripsFor({}) < 8);
  t.ok(roundTripsFor({ receiveBufferIsFixed: 1 }) > 18);
});

t.test('nothing fresh crosses a cut that stops its acknowledgements', async (t) => {
  const network = startNetwork();
  const { client, server } = connectedPair(network);
  partition(network, [1, 0]);
  for (const beat of 'abcdef') {
    send(network, client, beat);
    run(network, SECOND);
  }
  t.equal(`${receive(network, server)}`, 'a');
  healNetworkAction(network, 'cut');
  run(network);
  t.equal(`${receive(network, server)}`, 'bcdef');
});

t.test('a burst respects the backlog, and the rest get in later with all that they sent', async (t) => {
  const network = startNetwork(ONE_MS_LINKS);
  const { listener } = serve(network, { backlog: 4 });
  const clients = Array.from({ length: 12 }, () => call(network));
  run(network, 2n * MILLISECOND);
  for (const client of clients) send(network, client, 'hello');
  run(network, SECOND);
  t.equal(listener.queue.length, 5);
  const heard = [];
  run(network, NEVER, () => listener.queue.length > 0 && heard.push(accept(listener)));
  t.same(
    heard.map((socket) => `${receive(network, socket)}`),
    Array(12).fill('hello'),
  );
});

t.test('a reset by FIN opens no closed port', async (t) => {
  const network = startNetwork();
  const client = call(network);
  applyNetworkAction(network, 'fin', { type: 'reset', mode: 'fin' });
  run(network);
  t.equal(client.error, ECONNREFUSED);
});

t.test("the broker's client reaches any bound address, and no fault touches it", async (t) => {
  for (const address of ['0.0.0.0', '::', '::1', '127.0.0.1', SECOND_NODE]) {
    const network = startNetwork({ loopback: true, loss: 1 });
    const { listener } = serve(network, { address });
    const client = dial(network, 1, PORT);
    run(network);
    applyNetworkAction(network, 'reset', { type: 'reset', mode: 'rst' });
    clientSend(network, client, Buffer.from('ask'));
    clientEnd(network, client);
    run(network);
    const server = accept(listener);
    send(network, server, `${receive(network, server)}ed`);
    closeTcp(network, server, false);
    run(network);
    const answer = `${Buffer.concat(clientReceive(network, client))}`;
    t.strictSame([answer, clientState(client), listener.guestConnections], ['asked', 'ended', 0], address);
  }
});

t.test("the broker's client fails at a closed port, a node that is down, and a power cut", async (t) => {
  const network = startNetwork();
  const listener = serve(network);
  setNodeUp(network, 2, false);
  const clients = [0, 1, 2].map((node) => dial(network, node, PORT));
  run(network);
  cutPower(network, 1, [listener]);
  t.strictSame(clients.map(clientState), ['failed', 'failed', 'failed']);
});

t.test('the tap shows a connection with the numbers that a capture would', async (t) => {
  const network = startNetwork();
  network.packets = [];
  const { client, server } = connectedPair(network);
  send(network, client, 'hello');
  closeTcp(network, client, false);
  run(network);
  send(network, server, `${receive(network, server)}!`);
  t.strictSame(
    network.packets.map(({ fromNode, flags, sequence, acknowledged }) => [fromNode, flags, sequence, acknowledged]),
    [
      [0, SYN, 0, 0],
      [1, SYN | ACK, 0, 1],
      [0, ACK, 1, 1],
      [0, ACK, 1, 1],
      [0, FIN | ACK, 6, 1],
      [1, ACK, 1, 7],
    ],
  );
});
