import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { applyNetworkAction, healNetworkAction } from '../../src/net/faults.ts';
import { setNodeUp } from '../../src/net/network.ts';
import { closeTcp, shutdown } from '../../src/net/tcp/close.ts';
import { accept } from '../../src/net/tcp/listener.ts';
import { sendRoom } from '../../src/net/tcp/send.ts';
import { NEVER } from '../../src/timeline/time.ts';
import { sized } from '../support/size.ts';
import { call, links, receive, run, send, serve, startNetwork } from './model.ts';

const SETTINGS = { seed: 1, numRuns: sized(400, 20_000) };
/** Scrambled, so that bytes which arrive at the wrong offset never match. */
const STREAM = Buffer.from(Uint32Array.from({ length: 1 << 20 }, (_, index) => Math.imul(index, 0x9e3779b1)).buffer);

const magnitude = (most) => fc.integer({ min: 0, max: 1000 }).map((step) => Math.round(most ** (step / 1000)));
const nanoseconds = (most) => magnitude(most).map(BigInt);
const side = fc.constantFrom(0, 1);
const someLinks = fc.constantFrom(links([0, 1]), links([1, 0]), links([0, 1], [1, 0]));
const latency = nanoseconds(1e8).map((meanNs) => ({ kind: 'exp', meanNs }));
const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const action = (type, fields) => step('fault', { action: fc.record({ type: fc.constant(type), ...fields }) });

const curable = [
  { weight: 8, arbitrary: step('write', { side, sizeBytes: magnitude(100_000) }) },
  { weight: 4, arbitrary: step('read', { side, sizeBytes: magnitude(100_000) }) },
  { weight: 8, arbitrary: step('wait', { forNs: nanoseconds(1e9) }) },
  { weight: 2, arbitrary: step('heal') },
  action('activate_partition', { links: someLinks }),
  action('split', { links: someLinks }),
  action('degrade', { links: someLinks, loss: fc.constantFrom(0.1, 0.5, 1) }),
  action('degrade', { latency, jitterNs: nanoseconds(1e8) }),
  action('degrade', { bandwidthBytesPerSecond: magnitude(1e4).map((kilobytes) => kilobytes * 1000) }),
];
const fatal = [
  action('reset', { mode: fc.constantFrom('rst', 'fin') }),
  action('blackhole', {}),
  step('shutdown', { side }),
  step('close', { side }),
  step('restart'),
  step('wait', { forNs: nanoseconds(1e13) }),
];

function schedules(steps, loss) {
  return fc.record({
    seed: fc.bigInt(0n, 1000n),
    spec: fc.record({ latency, loss }),
    options: fc.record({
      // Linux's smallest buffers, and its usual ones.
      sendBufferBytes: fc.constantFrom(4608, 2_626_560),
      receiveBufferBytes: fc.constantFrom(2304, 131_072),
      keepAlive: fc.constantFrom(0, 1),
      keepIdleSeconds: fc.constant(1),
    }),
    steps: fc.array(fc.oneof(...steps), { maxLength: 40, size: 'max' }),
  });
}

/** Plain data, like a world, so that it can be cloned. */
function begin({ seed, spec, options }) {
  const network = startNetwork(spec, seed);
  const listener = serve(network, { options });
  const sides = [call(network, { options }), undefined].map((socket) => ({ socket, closed: false, sent: 0, read: 0 }));
  return { network, listener, options, sides, faults: 0 };
}

function usable(world, index) {
  const side = world.sides[index];
  side.socket ??= accept(world.listener.listener);
  return side.socket && !side.closed ? side : undefined;
}

function read(world, side, sizeBytes) {
  const bytes = receive(world.network, side.socket, sizeBytes);
  assert.ok(bytes.equals(STREAM.subarray(side.read, (side.read += bytes.length))), 'reads a prefix of what was sent');
}

function close(world, side, powerCut) {
  closeTcp(world.network, side.socket, powerCut);
  side.closed = true;
}

function write(world, side, sizeBytes) {
  const roomBytes = sendRoom(side.socket.end);
  side.sent += send(world.network, side.socket, STREAM.subarray(side.sent, side.sent + sizeBytes));
  assert.ok(sendRoom(side.socket.end) >= roomBytes - sizeBytes, 'room, once granted, holds until the next event');
}

function restartServer(world, downNs = 1_000_000n) {
  const server = usable(world, 1);
  if (server) close(world, server, true);
  closeTcp(world.network, world.listener, true);
  setNodeUp(world.network, 1, false);
  run(world.network, downNs);
  setNodeUp(world.network, 1, true);
  world.listener = serve(world.network, { options: world.options });
}

function play(world, { kind, side: index, sizeBytes, forNs, action }) {
  const { network } = world;
  if (kind === 'wait') run(network, forNs);
  if (kind === 'fault') applyNetworkAction(network, `fault-${world.faults++}`, action);
  if (kind === 'heal') for (const id of network.faults.keys()) healNetworkAction(network, id);
  if (kind === 'restart') restartServer(world);
  const side = index === undefined ? undefined : usable(world, index);
  if (!side) return;
  if (kind === 'write') write(world, side, sizeBytes);
  if (kind === 'read') read(world, side, sizeBytes);
  if (kind === 'shutdown') shutdown(network, side.socket, false, true);
  if (kind === 'close') close(world, side, false);
}

/** Heals everything, and reads until nothing more happens. It would never return if a timer ran for ever. */
function settle(world) {
  const readAll = () => [0, 1].forEach((index) => play(world, { kind: 'read', side: index, sizeBytes: Infinity }));
  play(world, { kind: 'heal' });
  readAll();
  run(world.network, NEVER, readAll);
}

const anySchedule = schedules([...curable, ...fatal], fc.constantFrom(0, 0.2, 0.7));

t.test('TCP delivers a prefix of what was sent under any schedule, and all of it before an honest FIN', async (t) => {
  let deliveredBytes = 0;
  const property = fc.property(anySchedule, (schedule) => {
    const world = begin(schedule);
    for (const step of schedule.steps) play(world, step);
    settle(world);
    world.sides.forEach(({ socket, closed, read }, index) => {
      const { sent } = world.sides[1 - index];
      assert.ok(read <= sent);
      if (!closed && socket?.end.finReceived && !socket.end.connection.severed) assert.equal(read, sent);
      deliveredBytes += read;
    });
  });
  await fc.assert(property, SETTINGS);
  t.ok(deliveredBytes > 100_000);
});

t.test('once curable faults have healed, every byte arrives and both sides can write again', async (t) => {
  let deliveredBytes = 0;
  const property = fc.property(schedules(curable, fc.constantFrom(0, 0.05)), (schedule) => {
    const world = begin(schedule);
    for (const step of schedule.steps) play(world, step);
    settle(world);
    world.sides.forEach(({ socket, read }, index) => {
      assert.equal(read, world.sides[1 - index].sent);
      assert.ok(sendRoom(socket.end) > 0);
      deliveredBytes += read;
    });
  });
  await fc.assert(property, SETTINGS);
  t.ok(deliveredBytes > 100_000);
});

t.test('a network cloned at any step sends the same packets from then on', async (t) => {
  let packets = 0;
  const property = fc.property(anySchedule, fc.nat(40), (schedule, cloneAt) => {
    const original = begin(schedule);
    for (const step of schedule.steps.slice(0, cloneAt)) play(original, step);
    const [first, second] = [structuredClone(original), original].map((world) => {
      world.network.packets = [];
      for (const step of schedule.steps.slice(cloneAt)) play(world, step);
      settle(world);
      return world.network.packets.map((packet) => ({ ...packet, bytes: packet.bytes.length }));
    });
    assert.deepEqual(first, second);
    packets += first.length;
  });
  await fc.assert(property, { ...SETTINGS, numRuns: SETTINGS.numRuns / 8 });
  t.ok(packets > 100);
});
