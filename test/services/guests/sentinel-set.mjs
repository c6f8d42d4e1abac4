import { setTimeout as sleep } from 'node:timers/promises';
import Redis from 'ioredis';
import { record } from 'weft/record';

const sentinels = ['n1', 'n2', 'n3'].map((host) => ({ host, port: 26379 }));
const connect = () => new Redis({ sentinels, name: 'main', commandTimeout: 1000 }).on('error', () => {});

const writer = connect();
for (let element = 0; performance.now() < 15_000; element++) {
  await record('add', element, () => writer.sadd('set', element));
  await sleep(100);
}
await sleep(20_000);
await record('read', null, () => connect().smembers('set'));
process.exit();
