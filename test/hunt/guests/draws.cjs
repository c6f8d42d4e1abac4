// Draws in every way after its fork, which comes before its first write.
const crypto = require('node:crypto');
const fs = require('node:fs');
const { promisify } = require('node:util');
const vm = require('node:vm');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

async function main() {
  const older = vm.createContext();
  const worker = new Worker(__filename);
  const fromWorker = () => new Promise((resolve) => worker.once('message', resolve).postMessage(0));
  const draw = async () => ({
    math: Math.random(),
    olderContext: vm.runInContext('Math.random()', older),
    newContext: vm.runInNewContext('Math.random()'),
    worker: await fromWorker(),
    uuid: crypto.randomUUID(),
    webUuid: globalThis.crypto.randomUUID(),
    bytes: crypto.randomBytes(8).toString('hex'),
    laterBytes: (await promisify(crypto.randomBytes)(8)).toString('hex'),
    part: crypto.randomFillSync(new Uint16Array(6), 1, 4).join(),
    values: crypto.getRandomValues(new Uint32Array(2)).join(),
    integer: crypto.randomInt(1e9, 2e9),
  });
  await draw();
  for (let round = 0; round < 50; round++) fs.writeFileSync('note', `${round}`);
  const traces = [process.env.NODE_OPTIONS, ...Object.keys(require.cache).filter((path) => path !== __filename)];
  console.log(JSON.stringify({ drawn: await draw(), traces }));
  await worker.terminate();
}

if (isMainThread) main();
else parentPort.on('message', () => parentPort.postMessage(Math.random()));
