import { EAGAIN, EINVAL } from '../../base/errno.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Call, Handlers } from '../call.ts';
import { ANONYMOUS_MODE, describeBase, type DescriptionBase, type Operations } from '../descriptors/description.ts';
import { O_CLOEXEC, O_NONBLOCK, O_RDWR, POLLIN } from '../descriptors/flags.ts';
import { descriptionOfKind, install } from '../descriptors/table.ts';
import { GUEST_UID } from '../machine/identity.ts';
import type { Process } from '../process/process.ts';
import { loadMask } from './calls.ts';
import { findPending, takePending } from './deliver.ts';
import { SIGCHLD, SIGINFO_BYTES, type SignalInfo } from './numbers.ts';

export interface SignalFd extends DescriptionBase {
  kind: 'signalfd';
  mask: bigint;
  /** Readiness follows the process that made it, as it does for epoll on Linux. */
  process: Process;
}

function encode({ signal, code, pid = 0, value = 0 }: SignalInfo): Buffer {
  const bytes = Buffer.alloc(SIGINFO_BYTES);
  [signal, 0, code, pid, GUEST_UID].forEach((field, at) => bytes.writeInt32LE(field, at * 4));
  bytes.writeInt32LE(value | 0, signal === SIGCHLD ? 40 : 44);
  if (signal !== SIGCHLD) bytes.writeBigInt64LE(BigInt.asIntN(64, BigInt(value)), 48);
  return bytes;
}

export const signalfdOperations: Operations<SignalFd> = {
  mode: ANONYMOUS_MODE,
  link: () => 'anon_inode:[signalfd]',
  explain: () => 'a signalfd',
  poll: ({ process, mask }) => ([...process.threads.values()].some((thread) => findPending(thread, mask)) ? POLLIN : 0),
  read(self, { thread }, target) {
    if (target.remaining < SIGINFO_BYTES) return -EINVAL;
    let count = 0;
    for (let info; target.remaining >= SIGINFO_BYTES && (info = findPending(thread, self.mask));) {
      count += target.put(encode(takePending(thread, info)));
    }
    return count || -EAGAIN;
  },
};

function signalfd(call: Call, flags: number): number {
  const { process, world } = call;
  const fd = call.int(0);
  const mask = loadMask(call, call.long(1));
  if (flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  if (fd === -1) {
    const base = describeBase(world, O_RDWR | (flags & O_NONBLOCK), process.signalArrived);
    return install(process, { ...base, kind: 'signalfd', mask, process }, (flags & O_CLOEXEC) !== 0);
  }
  const description = descriptionOfKind(call, fd, 'signalfd');
  description.mask = mask;
  notify(world.timeline, description.waitable);
  return fd;
}

export const signalfdCalls: Handlers = {
  signalfd: (call) => signalfd(call, 0),
  signalfd4: (call) => signalfd(call, call.int(3)),
};
