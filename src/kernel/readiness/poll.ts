import { EBADF, EINTR, EINVAL } from '../../base/errno.ts';
import { later } from '../../timeline/time.ts';
import { BLOCKED, type Call, fail, type Handlers } from '../call.ts';
import type { Description } from '../descriptors/description.ts';
import { POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, READABLE, WRITABLE } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { readLong } from '../integers.ts';
import { openFileLimit } from '../machine/settings.ts';
import { waitUnderMask } from '../signals/calls.ts';
import { loadDeadline, millisecondsDeadline, storeDuration, TIMESPEC, TIMEVAL } from '../timers/timespec.ts';

/** What makes a descriptor count in select's read, write and exception set. */
const SELECT_EVENTS = [POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI];

function eventsOf(call: Call, description: Description): number {
  return operationsOf(description).poll?.(description, call.world) ?? READABLE | WRITABLE;
}

function awaitAny(call: Call, polled: Description[], deadlineNs: bigint): number {
  const what = polled.length > 0 ? 'an event' : 'a signal';
  const on = polled.map((description) => description.waitable);
  return call.block({ on, what, subjects: polled, deadlineNs, interrupted: -EINTR });
}

function poll(call: Call, deadlineNs: bigint): number {
  const address = call.long(0);
  const count = call.int(1);
  if (count < 0 || count > openFileLimit(call.process.settings)) return -EINVAL;
  const entries = Buffer.from(call.load(address, count * 8));
  const polled: Description[] = [];
  let ready = 0;
  for (let at = 0; at < entries.length; at += 8) {
    const fd = entries.readInt32LE(at);
    const description = call.process.slots[fd]?.description;
    if (description) polled.push(description);
    const wanted = entries.readUInt16LE(at + 4) | POLLERR | POLLHUP;
    const events = description ? eventsOf(call, description) & wanted : fd < 0 ? 0 : POLLNVAL;
    entries.writeUInt16LE(events, at + 6);
    if (events) ready++;
  }
  if (ready === 0 && call.nowNs < deadlineNs) return awaitAny(call, polled, deadlineNs);
  call.store(address, entries);
  return ready;
}

function select(call: Call, unitNs: bigint): number {
  const count = call.int(0);
  const timeoutAddress = call.long(4);
  if (count < 0) return -EINVAL;
  const deadlineNs = loadDeadline(call, timeoutAddress, unitNs);
  const fdCount = Math.min(count, openFileLimit(call.process.settings));
  const polled: Description[] = [];
  let ready = 0;
  const sets = SELECT_EVENTS.map((events, set) => {
    const address = call.long(set + 1);
    const asked = call.load(address, address ? Math.ceil(fdCount / 64) * 8 : 0);
    const answered = Buffer.alloc(asked.length);
    for (let fd = 0; fd < fdCount && address; fd++) {
      if (!(asked[fd >> 3]! & (1 << (fd & 7)))) continue;
      const description = call.process.slots[fd]?.description ?? fail(EBADF);
      polled.push(description);
      if (!(eventsOf(call, description) & events)) continue;
      answered[fd >> 3]! |= 1 << (fd & 7);
      ready++;
    }
    return { address, answered };
  });

  const result = ready === 0 && call.nowNs < deadlineNs ? awaitAny(call, polled, deadlineNs) : ready;
  if (result !== BLOCKED) for (const { address, answered } of sets) call.store(address, answered);
  if (timeoutAddress && (result !== BLOCKED || call.signalled)) {
    storeDuration(call, timeoutAddress, later(deadlineNs - call.nowNs, 0n), unitNs);
  }
  return result;
}

export const pollCalls: Handlers = {
  poll: (call) => poll(call, millisecondsDeadline(call, call.int(2))),
  ppoll(call) {
    waitUnderMask(call, call.long(3));
    return poll(call, loadDeadline(call, call.long(2)));
  },
  select: (call) => select(call, TIMEVAL),
  pselect6(call) {
    if (call.long(5)) waitUnderMask(call, readLong(call.load(call.long(5), 8), 0));
    return select(call, TIMESPEC);
  },
};
