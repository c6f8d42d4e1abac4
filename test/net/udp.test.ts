import { decode, encode } from 'dns-packet';
import t from 'tap';
import { EACCES, ECONNREFUSED, EMSGSIZE } from '../../src/base/errno.ts';
import { applyNetworkAction, healNetworkAction } from '../../src/net/faults.ts';
import { joinGroup } from '../../src/net/multicast.ts';
import { connectUdp } from '../../src/net/udp.ts';
import { MILLISECOND, SECOND } from '../../src/timeline/time.ts';
import { seededBy } from '../../src/timeline/timeline.ts';
import { drain, links, PORT, run, SECOND_NODE, sendTo, startNetwork, udpSocket } from './model.ts';

/** Sends the numbers below `count` from node 0 to node 1, a millisecond apart, and returns what arrives. */
function deliveries(network, count) {
  const sender = udpSocket(network, 0);
  const receiver = udpSocket(network, 1, PORT, { receiveBufferBytes: 1e9 });
  for (let number = 0; number < count; number++) {
    sendTo(network, sender, `${number}`);
    run(network, MILLISECOND);
  }
  run(network);
  return drain(receiver).map(Number);
}

function ask(network, type, name, node = 0) {
  const socket = udpSocket(network, node);
  sendTo(network, socket, encode({ type: 'query', id: 7, questions: [{ type, name }] }), '127.0.0.53', 53);
  run(network);
  const reply = socket.queue[0] && decode(Buffer.from(socket.queue[0].bytes));
  return reply && [reply.rcode, ...reply.answers.map(({ data }) => data)];
}

t.test('static loss drops its share, counts it, and never duplicates', async (t) => {
  const network = startNetwork({ loss: 0.2 });
  const arrived = deliveries(network, 2000);
  t.ok(Math.abs(arrived.length - 1600) < 70);
  t.strictSame([network.staticLosses, new Set(arrived).size], [2000 - arrived.length, arrived.length]);
});

t.test('a window of loss drops, duplicates and reorders', async (t) => {
  const network = startNetwork();
  applyNetworkAction(network, 'loss', { type: 'degrade', loss: 0.3 });
  const arrived = deliveries(network, 300);
  const distinct = [...new Set(arrived)];
  t.ok(distinct.length < 300);
  t.ok(arrived.length > distinct.length);
  t.ok(distinct.some((number, index) => number < distinct[index - 1]));
});

t.test('the fates on one link depend on neither other traffic nor other faults', async (t) => {
  const [quiet, busy] = [0, 1].map(() => startNetwork({ loss: 0.2 }));
  applyNetworkAction(busy, 'other', { type: 'degrade', jitterNs: 10n });
  applyNetworkAction(busy, 'elsewhere', { type: 'degrade', links: links([2, 1]), loss: 0.5 });
  sendTo(busy, udpSocket(busy, 2), 'noise', SECOND_NODE, PORT + 1);
  for (const network of [quiet, busy]) applyNetworkAction(network, 'shared', { type: 'degrade', loss: 0.1 });
  t.strictSame(new Set(deliveries(busy, 200)), new Set(deliveries(quiet, 200)));
});

t.test('a reseed changes the fate of the very next packet', async (t) => {
  const arrivalAfter = (seed) => {
    const network = startNetwork();
    const sender = udpSocket(network, 0);
    sendTo(network, sender, 'before');
    run(network, SECOND);
    Object.assign(network.timeline, seededBy(seed));
    sendTo(network, sender, 'after');
    return network.timeline.heap[0].atNs;
  };
  t.not(arrivalAfter(1n), arrivalAfter(2n));
});

t.test('only a connected socket hears of a closed port', async (t) => {
  const network = startNetwork();
  const sockets = [udpSocket(network, 0), udpSocket(network, 0)];
  connectUdp(network, sockets[1], { address: SECOND_NODE, port: PORT });
  for (const socket of sockets) sendTo(network, socket, 'x');
  run(network);
  t.strictSame(
    sockets.map((socket) => sendTo(network, socket, 'x')),
    [0, -ECONNREFUSED],
  );
});

t.test('a full receive buffer drops datagrams, and an oversized one is refused', async (t) => {
  const network = startNetwork();
  const sender = udpSocket(network, 0);
  const receiver = udpSocket(network, 1, PORT, { receiveBufferBytes: 4000 });
  for (let count = 0; count < 10; count++) sendTo(network, sender, Buffer.alloc(1000));
  run(network);
  t.equal(drain(receiver).length, 3);
  t.equal(sendTo(network, sender, Buffer.alloc(65_508)), -EMSGSIZE);
});

t.test('broadcast reaches every node, and multicast those that joined', async (t) => {
  const network = startNetwork();
  const receivers = [0, 1, 2].map((node) => udpSocket(network, node, PORT));
  joinGroup(receivers[2], '239.1.2.3');
  t.equal(sendTo(network, udpSocket(network, 0), 'all', '255.255.255.255'), -EACCES);
  sendTo(network, udpSocket(network, 0, 0, { broadcast: 1 }), 'all', '255.255.255.255');
  run(network);
  sendTo(network, udpSocket(network, 0), 'group', '239.1.2.3');
  run(network);
  t.strictSame(
    receivers.map((socket) => drain(socket)),
    [['all'], ['all'], ['all', 'group']],
  );
});

t.test('the name server knows nodes, aliases and reverse names, and nothing else', async (t) => {
  const network = startNetwork({ loopback: true, loss: 1 });
  t.strictSame(ask(network, 'A', 'B'), ['NOERROR', '10.10.0.2']);
  t.strictSame(ask(network, 'A', 'api.internal'), ['NOERROR', '10.10.0.2', '10.10.0.3']);
  t.strictSame(ask(network, 'AAAA', 'b'), ['NOERROR']);
  t.strictSame(ask(network, 'PTR', '3.0.10.10.in-addr.arpa'), ['NOERROR', 'c']);
  t.strictSame(ask(network, 'A', 'example.com'), ['NXDOMAIN']);
});

t.test('the name server ignores what is no query', async (t) => {
  const network = startNetwork();
  sendTo(network, udpSocket(network, 0), 'nonsense', '127.0.0.53', 53);
  t.equal(run(network), 0);
});

t.test("the dns fault fails or delays one node's queries until it heals", async (t) => {
  const network = startNetwork();
  for (const [failure, reply] of [
    ['servfail', ['SERVFAIL']],
    ['nxdomain', ['NXDOMAIN']],
    ['timeout', undefined],
  ]) {
    applyNetworkAction(network, failure, { type: 'dns', node: 0, failure });
    t.strictSame([ask(network, 'A', 'b'), ask(network, 'A', 'b', 1)], [reply, ['NOERROR', '10.10.0.2']]);
    healNetworkAction(network, failure);
  }
  applyNetworkAction(network, 'slow', { type: 'dns', delayNs: SECOND });
  t.strictSame([ask(network, 'A', 'b'), network.timeline.nowNs / SECOND], [['NOERROR', '10.10.0.2'], 1n]);
  t.equal(network.firedIds.size, 4);
});
