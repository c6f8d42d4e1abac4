const cluster = require('node:cluster');
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');

async function main() {
  const workers = [cluster.fork(), cluster.fork()];
  const [[{ port }]] = await Promise.all(workers.map((worker) => once(worker, 'listening')));
  const pids = new Set();
  for (let request = 0; request < 8; request++) {
    const [response] = await once(http.get({ port, agent: false }), 'response');
    pids.add(await text(response));
  }
  const ends = await Promise.all(workers.map((worker) => once(worker.disconnect(), 'exit')));
  console.log(`${pids.size} workers answered and exited with ${ends.map(([status]) => status)}`);
}

if (cluster.isPrimary) main();
else http.createServer((request, response) => response.end(`${process.pid}`)).listen(0);
