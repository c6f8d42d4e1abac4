// Where hunts are announced. Each has a BullMQ queue of its own, named by its id.
import type { Connection } from './connection.ts';
import type { Announcement } from './format.ts';

const HUNTS = 'weft:hunts';
/** An announcement lapses unless it is renewed, so a killed hunt does not keep workers. */
const LIFETIME_S = 30;
const HUNT_ID = /^hunt-[\da-f-]+$/;
const keyOf = (id: string) => `weft:announcement:${id}`;

export async function announce({ redis }: Connection, id: string, announcement: Announcement): Promise<void> {
  await redis.set(keyOf(id), JSON.stringify(announcement), 'EX', LIFETIME_S);
  await redis.zadd(HUNTS, Date.now(), id);
}

/** False if it has lapsed already. */
export async function renew({ redis }: Connection, id: string): Promise<boolean> {
  return (await redis.expire(keyOf(id), LIFETIME_S)) === 1;
}

/** Oldest first. */
export async function listHunts({ redis }: Connection): Promise<string[]> {
  return (await redis.zrange(HUNTS, '0', '-1')).filter((id) => HUNT_ID.test(id));
}

export async function isAnnounced({ redis }: Connection, id: string): Promise<boolean> {
  return (await redis.exists(keyOf(id))) === 1;
}

export async function fetchAnnouncement({ redis }: Connection, id: string): Promise<unknown> {
  return JSON.parse((await redis.get(keyOf(id))) ?? 'null');
}

/** Removes every key of a hunt. */
export async function withdraw({ bull, redis, options }: Connection, id: string): Promise<void> {
  await redis.del(keyOf(id));
  const queue = new bull.Queue(id, options).on('error', () => {});
  await queue.obliterate({ force: true }).finally(() => queue.close());
  await redis.zrem(HUNTS, id);
}
