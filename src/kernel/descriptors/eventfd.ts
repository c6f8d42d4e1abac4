import { EAGAIN, EINVAL } from '../../base/errno.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Call, Handlers } from '../call.ts';
import { ANONYMOUS_MODE, describeBase, type DescriptionBase, type Operations } from './description.ts';
import { O_CLOEXEC, O_NONBLOCK, O_RDWR, POLLIN, POLLOUT } from './flags.ts';
import { install } from './table.ts';

const EFD_SEMAPHORE = 1;
const LARGEST_COUNT = 2n ** 64n - 2n;

export interface EventFd extends DescriptionBase {
  kind: 'eventfd';
  count: bigint;
  semaphore: boolean;
}

function nextRead(self: EventFd): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(self.semaphore ? 1n : self.count);
  return bytes;
}

export const eventfdOperations: Operations<EventFd> = {
  mode: ANONYMOUS_MODE,
  link: () => 'anon_inode:[eventfd]',
  poll: ({ count }) => (count > 0n ? POLLIN : 0) | (count < LARGEST_COUNT ? POLLOUT : 0),
  read(self, call, target) {
    if (target.remaining < 8) return -EINVAL;
    if (self.count === 0n) return -EAGAIN;
    target.put(nextRead(self));
    self.count = self.semaphore ? self.count - 1n : 0n;
    notify(call.world.timeline, self.waitable);
    return 8;
  },
  write(self, call, payload) {
    if (payload.remaining < 8) return -EINVAL;
    const added = payload.take(8).readBigUInt64LE();
    payload.remaining = 0;
    if (added > LARGEST_COUNT) return -EINVAL;
    if (self.count + added > LARGEST_COUNT) return -EAGAIN;
    self.count += added;
    notify(call.world.timeline, self.waitable);
    return 8;
  },
};

function create(call: Call, flags: number): number {
  if (flags & ~(EFD_SEMAPHORE | O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  const base = describeBase(call.world, O_RDWR | (flags & O_NONBLOCK));
  const count = BigInt(call.int(0) >>> 0);
  const semaphore = (flags & EFD_SEMAPHORE) !== 0;
  return install(call.process, { ...base, kind: 'eventfd', count, semaphore }, (flags & O_CLOEXEC) !== 0);
}

export const eventfdCalls: Handlers = {
  eventfd: (call) => create(call, 0),
  eventfd2: (call) => create(call, call.int(1)),
};
