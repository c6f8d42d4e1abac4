// node careless.cjs ROLE HABIT: a service and its peers. The service is careful but for the habit that is named.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');

const [role, habit] = process.argv.slice(2);

function store() {
  net.createServer((socket) => socket.on('error', () => {}).on('data', () => socket.write('pong'))).listen(7000);
}

function keepConnected() {
  const socket = net.connect(7000, 'store');
  const timer = setInterval(() => link.write('ping'), 500);
  link = socket;
  socket.on('error', () => {}).resume();
  socket.on('close', () => {
    if (habit !== 'adds-timers') clearInterval(timer);
    if (habit === 'spins') return void setImmediate(poll);
    if (habit === 'computes') for (let turns = 0; ; turns++) globalThis.turns = turns;
    if (habit === 'leaks-children') spawn('sleep', ['1d']);
    if (habit === 'forks-retries') setTimeout(keepConnected, 100);
    if (habit === 'hurries') keepConnected();
    else setTimeout(keepConnected, 100);
  });
}
let link;
const poll = () => setImmediate(poll);

/** Connections that stay, as many as were ever needed at once. */
const pool = [];
function askThroughPool() {
  const socket = pool.pop() ?? net.connect(7000, 'store').on('error', () => {});
  socket.once('data', () => pool.push(socket)).write('ping');
}

function service() {
  keepConnected();
  if (habit === 'pools') setInterval(askThroughPool, 200);
  const server = http.createServer(async (_, response) => {
    const file = fs.openSync(__filename);
    let isCut = false;
    response.on('close', () => (isCut = true));
    await sleep(300);
    if (!isCut || habit !== 'leaks-files') fs.closeSync(file);
    response.end();
  });
  server.listen(8000);
  process.on('SIGTERM', () => (habit === 'lingers' ? link.removeAllListeners('close').destroy() : process.exit()));
  if (habit === 'lingers') process.on('SIGTERM', () => server.close());
}

async function client() {
  for (let count = 0; count < 20; count++) {
    await new Promise((resolve) =>
      http.get('http://service:8000', (response) => resolve(response.resume())).on('error', resolve),
    );
  }
  await sleep(15_000);
}

({ store, service, client })[role]();
