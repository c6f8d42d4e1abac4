const { setTimeout } = require('node:timers/promises');
const { Queue, QueueEvents, Worker } = require('bullmq');
const Redis = require('ioredis');

async function main() {
  const connection = new Redis({ host: 'redis', maxRetriesPerRequest: null });
  await connection.set('lease', 'held', 'EX', 20);

  const queue = new Queue('doubling', { connection });
  const events = new QueueEvents('doubling', { connection });
  const double = async ({ data, attemptsMade }) => {
    if (attemptsMade === 0) throw new Error('the first attempt fails');
    return 2 * data.n;
  };
  const worker = new Worker('doubling', double, { connection, concurrency: 2 });
  await events.waitUntilReady();
  const jobs = await queue.addBulk(
    [1, 2, 3].map((n) => ({ name: 'n', data: { n }, opts: { delay: 30_000, attempts: 2 } })),
  );
  const doubled = await Promise.all(jobs.map((job) => job.waitUntilFinished(events)));

  // A background save makes Redis fork.
  await connection.bgsave();
  while (!(await connection.info('persistence')).includes('rdb_bgsave_in_progress:0')) await setTimeout(100);
  const [, saved] = /rdb_last_bgsave_status:(\w+)/.exec(await connection.info('persistence'));
  console.log(`doubled ${doubled}, lease ${await connection.get('lease')}, save ${saved}`);
  await Promise.all([worker, events, queue].map((part) => part.close()));
  await connection.quit();
}
main();
