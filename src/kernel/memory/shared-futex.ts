// Futexes in memory that processes share. The shim has compared the value, and passes a deadline on the timeline.
import { EINTR, ENOSYS, ETIMEDOUT } from '../../base/errno.ts';
import { NEVER } from '../../timeline/time.ts';
import { notify, type Waitable } from '../../timeline/timeline.ts';
import type { Call } from '../call.ts';
import type { Thread } from '../process/process.ts';
import { sharedAt } from './mappings.ts';

const FUTEX_WAIT = 0;
const FUTEX_WAKE = 1;

/** A waiter that has gone, or has been woken already, must not use up a wake. */
function isWaiting({ watchers }: Waitable): boolean {
  return (watchers as Thread[]).some((thread) => thread.blocked?.woken === false);
}

export function futex(call: Call): number {
  const { sharedFutexes, timeline } = call.world;
  const address = call.long(0);
  const operation = call.int(1);
  const [mapping] = sharedAt(call.thread.space, address, 1);
  const key = mapping ? `${mapping.key}+${mapping.offset}` : `space:${call.thread.space.id}+${address}`;
  const waiters = sharedFutexes.get(key)?.filter(isWaiting) ?? [];
  if (waiters.length > 0) sharedFutexes.set(key, waiters);
  else sharedFutexes.delete(key);

  if (operation === FUTEX_WAKE) {
    const woken = waiters.splice(0, Math.max(call.int(2), 1));
    for (const waiter of woken) notify(timeline, waiter);
    return woken.length;
  }
  if (operation !== FUTEX_WAIT) {
    call.outside.unsupported(`futex operation ${operation & 0x7f}`);
    return -ENOSYS;
  }
  // Any wake-up counts, as futexes allow: the waiter looks at the value again. A signal still interrupts it.
  const deadlineNs = call.bigLong(3);
  if (call.nowNs >= deadlineNs) return -ETIMEDOUT;
  if (call.retried && !call.signalled) return 0;
  const waiter = { watchers: [] };
  sharedFutexes.set(key, [...waiters, waiter]);
  const interrupted = deadlineNs === NEVER ? undefined : -EINTR;
  return call.block({ on: [waiter], what: 'a lock in shared memory', deadlineNs, interrupted });
}
