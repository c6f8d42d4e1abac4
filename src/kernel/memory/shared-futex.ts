// Futexes in memory that processes share. The shim has compared the value, and passes a deadline on the timeline.
import { EINTR, ENOSYS, ETIMEDOUT } from '../../base/errno.ts';
import { NEVER } from '../../timeline/time.ts';
import { notify, type Waitable } from '../../timeline/timeline.ts';
import type { World } from '../../world.ts';
import type { Call } from '../call.ts';
import type { Space, Thread } from '../process/process.ts';
import { sharedAt } from './mappings.ts';

const FUTEX_WAIT = 0;
const FUTEX_WAKE = 1;

/** A waiter that has gone, or has been woken already, must not use up a wake. */
function isWaiting({ waiters }: Waitable): boolean {
  return (waiters as Thread[]).some((thread) => thread.blocked?.woken === false);
}

function keyOf(space: Space, address: number): string {
  const [mapping] = sharedAt(space, address, 1);
  return mapping ? `${mapping.key}+${mapping.offset}` : `space:${space.id}+${address}`;
}

function waitersAt({ sharedFutexes }: World, key: string): Waitable[] {
  return sharedFutexes.get(key)?.filter(isWaiting) ?? [];
}

/** Returns how many it woke. */
export function wakeSharedFutex(world: World, space: Space, address: number, most: number): number {
  const { sharedFutexes, timeline } = world;
  const key = keyOf(space, address);
  const waiters = waitersAt(world, key);
  const woken = waiters.splice(0, most);
  if (waiters.length > 0) sharedFutexes.set(key, waiters);
  else sharedFutexes.delete(key);
  for (const waiter of woken) notify(timeline, waiter);
  return woken.length;
}

export function futex(call: Call): number {
  const { world, thread } = call;
  const address = call.long(0);
  const operation = call.int(1);
  if (operation === FUTEX_WAKE) return wakeSharedFutex(world, thread.space, address, Math.max(call.int(2), 1));
  if (operation !== FUTEX_WAIT) {
    call.outside.unsupported(`futex operation ${operation & 0x7f}`);
    return -ENOSYS;
  }
  // Any wake-up counts, as futexes allow: the waiter looks at the value again. A signal still interrupts it.
  const deadlineNs = call.bigLong(3);
  if (call.nowNs >= deadlineNs) return -ETIMEDOUT;
  if (call.retried && !call.signalled) return 0;
  const waiter = { waiters: [] };
  const key = keyOf(thread.space, address);
  world.sharedFutexes.set(key, [...waitersAt(world, key), waiter]);
  const interrupted = deadlineNs === NEVER ? undefined : -EINTR;
  return call.block({ on: [waiter], what: 'a lock in shared memory', deadlineNs, interrupted });
}
