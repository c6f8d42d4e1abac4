// Sends each entry until the replica acknowledges it, and never again after that.
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

async function call(method, path) {
  const options = { host: 'replica', port: 8080, method, path, agent: false, signal: AbortSignal.timeout(1000) };
  try {
    return await text(await new Promise((resolve, reject) => request(options, resolve).on('error', reject).end()));
  } catch {
    await sleep(100);
    return call(method, path);
  }
}

const entries = Array.from({ length: 30 }, (_, index) => `/entry/${index}`);
for (const entry of entries) {
  await call('PUT', entry);
  await sleep(100);
}
const stored = (await call('GET', '/')).split('\n');
const lost = entries.filter((entry) => !stored.includes(entry));
console.log(lost.length > 0 ? `FAIL: the replica lacks ${lost.length} acknowledged entries` : 'the replica agrees');
process.exitCode = lost.length > 0 ? 1 : 0;
