// Uses every source of nondeterminism that Node has, and prints what happens in the order that it happens.
const crypto = require('node:crypto');
const dgram = require('node:dgram');
const fs = require('node:fs');
const net = require('node:net');
const { isMainThread, parentPort, threadId, Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

const note = (event, ...values) => console.log(event, process.hrtime.bigint(), ...values);

function useThreadPool() {
  for (let job = 0; job < 3; job++) {
    crypto.pbkdf2('secret', `${job}`, 50, 8, 'sha256', () => note(`pbkdf2-${job}`));
    crypto.randomBytes(8, (_, bytes) => note(`random-${job}`, bytes.toString('hex')));
    zlib.gzip(Buffer.alloc(20_000, job), () => note(`gzip-${job}`));
    fs.readFile(__filename, () => note(`read-${job}`));
  }
}

function useSockets() {
  const server = net.createServer((socket) => socket.pipe(socket));
  server.listen(0, () => {
    const client = net.connect(server.address().port, 'localhost').end(crypto.randomUUID());
    client.on('data', (data) => note('tcp', `${data}`, client.localPort)).on('close', () => server.close());
  });
  const socket = dgram.createSocket('udp4', (_, { port }) => socket.close(() => note('udp', port)));
  socket.bind(0, () => socket.send('ping', socket.address().port));
}

function useGarbageCollector() {
  const references = [];
  const registry = new FinalizationRegistry((round) => note(`finalized-${round}`));
  const churn = (round) => {
    const garbage = Array.from({ length: 30_000 }, (_, index) => ({ index, text: `${Math.random()}` }));
    references.push(new WeakRef(garbage));
    registry.register(garbage, round);
    if (round < 12) setTimeout(churn, 1, round + 1);
    else note('heap', references.filter((reference) => reference.deref()).length, process.memoryUsage().heapUsed);
  };
  churn(0);
}

if (isMainThread) {
  note('start', Date.now(), Math.random(), crypto.randomUUID(), process.pid);
  for (const index of [0, 1]) new Worker(__filename).on('message', (values) => note(`worker-${index}`, ...values));
  for (const index of [0, 1, 2]) setTimeout(note, Math.random() * 5, `timer-${index}`);
  useThreadPool();
  useSockets();
  useGarbageCollector();
} else {
  for (let message = 0; message < 3; message++) parentPort.postMessage([threadId, Math.random(), crypto.randomUUID()]);
}
