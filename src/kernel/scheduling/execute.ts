// Takes a call from its first attempt to its result.
import { assert } from '../../base/assert.ts';
import { EAGAIN, EINTR, ENOSYS } from '../../base/errno.ts';
import { record } from '../../timeline/digest.ts';
import { after, earlier } from '../../timeline/time.ts';
import { RESTART, SHIM_CALLS } from '../../wire/frames.ts';
import { corruptMailbox } from '../../wire/request.ts';
import { syscallName, SYSCALLS } from '../../wire/syscalls.ts';
import type { Wire } from '../../wire/wire.ts';
import type { Kernel } from '../../world.ts';
import { BLOCKED, CallFailure } from '../call.ts';
import { handlerOf } from '../handlers.ts';
import type { Space, Thread } from '../process/process.ts';
import { deliver, hasPending, nextHandled } from '../signals/deliver.ts';
import { SA_RESTART } from '../signals/numbers.ts';
import { Attempt } from './attempt.ts';
import { block, unblock } from './blocking.ts';
import { isHeld } from './run-queue.ts';

const EPOLL_WAIT = SYSCALLS.epoll_wait.number;
const EPOLL_PWAIT = SYSCALLS.epoll_pwait.number;
const RECVMSG = SYSCALLS.recvmsg.number;
// The shim makes these even with a signal handler still to run.
const MADE_BEFORE_HANDLERS = [SYSCALLS.mmap, SYSCALLS.munmap, SYSCALLS.mremap, SYSCALLS.mprotect]
  .map(({ number }) => number)
  .concat(SHIM_CALLS.awaitVfork, SHIM_CALLS.start, SHIM_CALLS.job, SHIM_CALLS.computed, SHIM_CALLS.stall);

const LARGEST_HANDLE = 1 << 22;

let shared: Attempt | undefined;

const TRANSFER = /^(p?(read|write)(v2?|64)?|(send|recv)(to|from|m?msg)|sendfile)$/;
const IS_TRANSFER = new Uint8Array(1024);
for (const [name, { number }] of Object.entries(SYSCALLS)) IS_TRANSFER[number] = Number(TRANSFER.test(name));

/** Printing and waking one's own event loop get no work done. */
function noteTransfer(call: Attempt): void {
  const { process } = call;
  const kind = process.slots[call.int(0)]?.description.kind;
  if (kind !== 'socket' && kind !== 'file' && kind !== 'pipe') return;
  process.transfers++;
  process.transferredNs = call.nowNs;
}

function runHandler(call: Attempt): number {
  const handler = handlerOf(call.number);
  if (!handler) {
    call.outside.unsupported(`syscall ${syscallName(call.number)}`);
    return -ENOSYS;
  }
  try {
    return handler(call);
  } catch (error) {
    if (error instanceof CallFailure) return -error.errno;
    throw error;
  }
}

function suspend(call: Attempt): void {
  const { number, startedNs, progress, wait } = call;
  block(call.thread, {
    number,
    argumentHalves: call.argumentHalves,
    startedNs,
    progress,
    wait,
    woken: !wait,
    isLagging: false,
  });
}

function keepWaiting({ thread, number, argumentHalves, nowNs }: Attempt, lagNs: bigint): void {
  const wait = { on: [], what: 'a slow call', deadlineNs: after(nowNs, lagNs) };
  block(thread, { number, argumentHalves, startedNs: nowNs, progress: 0, wait, woken: false, isLagging: true });
}

function interruptedResult(call: Attempt): number {
  const { thread, process, wait } = call;
  assert(wait !== undefined, 'a call that blocks says on what');
  const info = wait.uninterruptible ? undefined : nextHandled(call, thread);
  if (!info) return BLOCKED;
  return wait.interrupted ?? (process.signalActions.get(info.signal)!.flags & SA_RESTART ? RESTART : -EINTR);
}

function complete(call: Attempt, result: number, waited: boolean): void {
  const { thread, nowNs, delayNs } = call;
  const notBeforeNs = waited || delayNs > 0n ? after(nowNs, delayNs) : 0n;
  call.wire.complete(thread.tid, result, notBeforeNs);
  thread.space.idleUntilNs = earlier(thread.space.idleUntilNs, notBeforeNs);
  // A handler that interrupts the wait runs under the wait's own mask.
  if (result === -EINTR) deliver(call, thread);
  thread.signalMask = thread.maskToRestore ?? thread.signalMask;
  thread.maskToRestore = undefined;
  if (hasPending(thread)) deliver(call, thread);
}

function execute(call: Attempt, waited: boolean): number {
  const { thread, process, number, world } = call;
  // A posted recvmsg that found nothing changes nothing.
  let result = call.posted && number === RECVMSG && call.wire.request.assumed === -EAGAIN ? -EAGAIN : runHandler(call);
  if (result === BLOCKED) result = interruptedResult(call);
  if (result === BLOCKED) {
    if (!thread.ended) suspend(call);
    return result;
  }
  // The shim answers most empty epoll waits by itself, so none may count.
  if (result !== 0 || (number !== EPOLL_WAIT && number !== EPOLL_PWAIT && number < SHIM_CALLS.start)) {
    // A descriptor or a pid says something in a trace. A pointer does not.
    const arg = Math.abs(call.int(0)) < LARGEST_HANDLE && call.long(0) < 2 ** 32 ? call.int(0) : -1;
    record(world.digest, call.nowNs, process.node.index, thread.tid, number, arg, result);
  }
  if (result > 0 && IS_TRANSFER[number]) noteTransfer(call);
  if (thread.ended) return result;
  if (!call.posted) complete(call, result, waited);
  if (process.node.anchoring) call.outside.afterCall(call);
  return result;
}

/** Shows the call to the faults and to the node's pace, and returns for how long they hold it back. */
function announce(call: Attempt): bigint {
  const { node } = call.process;
  if (!node.anchoring && !node.pace) return 0n;
  const { scheduler } = call.world;
  scheduler.lagNs = 0n;
  if (node.anchoring) call.outside.beforeCall(call);
  if (node.pace && !call.thread.ended) call.outside.paceCall(call);
  const { lagNs } = scheduler;
  scheduler.lagNs = undefined;
  return lagNs;
}

/** Runs the call that the wire's request has reached. */
export function executeRequested(kernel: Kernel, space: Space, wire: Wire, posted: boolean): void {
  const { request } = wire;
  const thread = space.threads.get(request.tid);
  // An event that came first may have ended a vfork child.
  if (!thread) return;
  if (thread.blocked) corruptMailbox();
  const call = (shared ??= new Attempt());
  call.begin(kernel, thread, wire, request.number);
  call.argumentHalves = request.argumentHalves();
  call.inRequest = true;
  call.posted = posted;
  if (thread.signalInFlight && !posted) thread.signalInFlight = MADE_BEFORE_HANDLERS.includes(call.number);

  const lagNs = announce(call);
  if (thread.ended) return;
  if (lagNs > 0n) return keepWaiting(call, lagNs);
  if (isHeld(space) && !posted) {
    space.needsAttention = true;
    return suspend(call);
  }
  const result = execute(call, false);
  if (posted && result !== request.assumed) {
    throw new Error(`a posted ${syscallName(call.number)} returned ${request.assumed}, and the broker says ${result}`);
  }
}

function retry(kernel: Kernel, thread: Thread, blocked: NonNullable<Thread['blocked']>): void {
  unblock(thread);
  const call = (shared ??= new Attempt());
  call.begin(kernel, thread, kernel.outside.guests.wireOf(thread.space.id), blocked.number);
  call.argumentHalves = blocked.argumentHalves;
  call.progress = blocked.progress;
  call.retried = blocked.wait !== undefined && !blocked.isLagging;
  if (call.retried) call.startedNs = blocked.startedNs;
  execute(call, true);
}

/** Retries the woken calls of the running space, and delivers its signals, in the order of the threads. */
export function attendTo(kernel: Kernel, space: Space): void {
  space.needsAttention = false;
  for (const thread of space.threads.values()) {
    if (isHeld(space)) {
      space.needsAttention = true;
      return;
    }
    if (thread.blocked) {
      if (thread.blocked.woken || (hasPending(thread) && !thread.blocked.isLagging && nextHandled(kernel, thread))) {
        retry(kernel, thread, thread.blocked);
      }
    } else if (hasPending(thread)) deliver(kernel, thread);
  }
}
