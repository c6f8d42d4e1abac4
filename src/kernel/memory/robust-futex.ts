// A robust mutex in shared memory tells the next process that takes it that its owner died.
import { EINVAL } from '../../base/errno.ts';
import type { Wire } from '../../wire/wire.ts';
import type { Kernel } from '../../world.ts';
import type { Handlers } from '../call.ts';
import { int32, readLong } from '../integers.ts';
import type { Space } from '../process/process.ts';
import { sharedAt } from './mappings.ts';
import { wakeSharedFutex } from './shared-futex.ts';

const HEAD_BYTES = 24;
const LONGEST_LIST = 2048;
const OWNER_BITS = 0x3fff_ffff;
const OWNER_DIED = 0x4000_0000;
const HAS_WAITERS = 1 << 31;

/** An entry's lowest bit is a flag. */
const entryAt = (bytes: Buffer, offset: number) => Math.floor(readLong(bytes, offset) / 2) * 2;

/** The futexes that a thread holds, or was about to take or let go. */
function listedFutexes(wire: Wire, headAddress: number): number[] {
  const head = wire.fetch(headAddress, HEAD_BYTES);
  if (!head) return [];
  const futexOffset = readLong(head, 8);
  const entries = new Set([entryAt(head, 16)]);
  let entry = entryAt(head, 0);
  for (let count = 0; entry !== headAddress && count < LONGEST_LIST; count++) {
    const next = wire.fetch(entry, 8);
    if (!next) break;
    entries.add(entry);
    entry = entryAt(next, 0);
  }
  entries.delete(0);
  return [...entries].map((listed) => listed + futexOffset);
}

export function releaseRobustFutexes({ world, outside }: Kernel, space: Space): void {
  if (!space.mappings.some(({ writable }) => writable)) return;
  const wire = outside.guests.wireOf(space.id);
  for (const { tid, robustList } of space.threads.values()) {
    for (const address of robustList ? listedFutexes(wire, robustList) : []) {
      const word = sharedAt(space, address, 4)[0]?.writable ? wire.fetch(address, 4)?.readInt32LE() : undefined;
      if (word === undefined) continue;
      if ((word & OWNER_BITS) === tid) {
        wire.store(address, int32((word & HAS_WAITERS) | OWNER_DIED));
        // A store waits for the next command that needs an answer, and this guest gets no more turns.
        wire.fetch(address, 4);
      }
      wakeSharedFutex(world, space, address, 1);
    }
  }
}

export const robustFutexCalls: Handlers = {
  set_robust_list(call) {
    if (call.long(1) !== HEAD_BYTES) return -EINVAL;
    call.thread.robustList = call.long(0);
    return 0;
  },
};
