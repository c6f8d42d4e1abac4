// BullMQ and its Redis client are the user's to install, and take a quarter of a second to load.
import type * as Bull from 'bullmq';
import type { Redis } from 'ioredis';
import { UsageError, WeftError } from '../base/errors.ts';
import { requireFromPackage } from '../base/package-path.ts';

export interface Connection {
  bull: typeof Bull;
  redis: Redis;
  /** For BullMQ's classes. */
  options: { connection: Redis; prefix: string };
  /** The server's address, without its password. */
  name: string;
}

function load(name: string): unknown {
  try {
    requireFromPackage.resolve(name);
  } catch {
    throw new UsageError('--queue needs two more packages beside Weft: npm install --save-dev bullmq ioredis');
  }
  return requireFromPackage(name);
}

/** Disconnecting twice would keep the process alive for seconds. */
export function disconnect({ redis }: Pick<Connection, 'redis'>): void {
  if (redis.status !== 'end') redis.disconnect();
}

/** It never reconnects, so every command fails once the server has gone. */
export async function connect(url: string): Promise<Connection> {
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) {
    throw new UsageError('--queue: this is not a Redis URL; write, for example, redis://localhost:6379');
  }
  const bull = load('bullmq') as typeof Bull;
  const client = load('ioredis') as { Redis: typeof Redis };
  const name = new URL(url).host;
  let cause = '';
  const redis = new client.Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => null,
  });
  redis.on('error', (error: Error & { code?: string }) => (cause = error.message || `${error.code}`));
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    disconnect({ redis });
    throw new WeftError(`cannot use the queue at ${name}: ${cause || (error as Error).message}`);
  }
  return { bull, redis, name, options: { connection: redis, prefix: 'weft' } };
}
