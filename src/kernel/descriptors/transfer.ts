// Moves bytes between a guest's buffers and a description, blocking as Linux does.
import { EAGAIN, EINTR, EPIPE } from '../../base/errno.ts';
import { BLOCKED, type Call } from '../call.ts';
import { SIGPIPE } from '../signals/numbers.ts';
import { raise } from '../signals/send.ts';
import { deadlineAfter } from '../timers/timespec.ts';
import { Payload, type Span, Target } from './buffers.ts';
import type { Description } from './description.ts';
import { O_NONBLOCK } from './flags.ts';
import { operationsOf } from './kinds.ts';

/** For a call that would block: EAGAIN if it must not or has timed out, else a wait on the description. */
export function waitOn(call: Call, description: Description, direction: 'read' | 'write', dontWait = false): number {
  const partial = call.progress > 0 ? call.progress : undefined;
  if (dontWait || description.flags & O_NONBLOCK) return partial ?? -EAGAIN;
  const timeoutNs = operationsOf(description).timeoutNs?.(description, direction);
  const deadlineNs = timeoutNs === undefined ? undefined : deadlineAfter(call, timeoutNs);
  if (deadlineNs !== undefined && call.nowNs >= deadlineNs) return partial ?? -EAGAIN;
  return call.block({
    on: [description.waitable],
    what: direction === 'read' ? 'data' : 'room to write',
    subjects: [description],
    deadlineNs,
    interrupted: partial ?? (deadlineNs === undefined ? undefined : -EINTR),
  });
}

export interface TransferFlags {
  dontWait?: boolean;
  /** MSG_WAITALL. */
  waitAll?: boolean;
  /** MSG_NOSIGNAL. */
  noSignal?: boolean;
}

export function readInto(
  call: Call,
  description: Description,
  spans: Span[],
  attempt: (target: Target) => number,
  flags: TransferFlags = {},
): number {
  const target = new Target(call, spans, call.progress);
  for (;;) {
    const result = attempt(target);
    if (result === BLOCKED) return result;
    if (result === -EAGAIN) return waitOn(call, description, 'read', flags.dontWait);
    if (result <= 0) return call.progress || result;
    call.progress += result;
    if (!flags.waitAll || target.remaining === 0) return call.progress;
  }
}

export function writeFrom(
  call: Call,
  description: Description,
  spans: Span[],
  attempt: (payload: Payload) => number,
  flags: TransferFlags = {},
): number {
  const payload = new Payload(call, spans, call.progress);
  const result = attempt(payload);
  if (result === BLOCKED) return result;
  if (result === -EPIPE && !flags.noSignal) raise(call, SIGPIPE);
  if (result < 0 && result !== -EAGAIN) return call.progress || result;
  if (result >= 0) call.progress += result;
  // A short write to something that is always ready, such as a full disk, is final.
  const finished = result >= 0 && (payload.remaining === 0 || !operationsOf(description).poll);
  return finished ? call.progress : waitOn(call, description, 'write', flags.dontWait);
}
