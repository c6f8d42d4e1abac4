const Redis = require('ioredis');

async function main(host, port, count) {
  const redis = new Redis({ host, port });
  for (let round = 0; round < count; round++) await redis.incr('counter');
  console.log(await redis.get('counter'));
  await redis.quit();
}
main(...process.argv.slice(2));
