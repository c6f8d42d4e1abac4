// Every call that the broker answers, and every kind of descriptor.
import { SHIM_CALLS } from '../wire/frames.ts';
import { type SyscallName, SYSCALLS } from '../wire/syscalls.ts';
import type { Handler, Handlers } from './call.ts';
import { descriptorCalls } from './descriptors/calls.ts';
import { streamOperations, terminalOperations } from './descriptors/console.ts';
import { eventfdCalls, eventfdOperations } from './descriptors/eventfd.ts';
import { registerKinds } from './descriptors/kinds.ts';
import { pipeCalls, pipeOperations } from './descriptors/pipe.ts';
import { execCalls } from './exec/exec.ts';
import { fileCalls, fileOperations } from './files/index.ts';
import { deviceOperations } from './machine/devices.ts';
import { machineCalls } from './machine/index.ts';
import { mappingCalls } from './memory/mappings.ts';
import { robustFutexCalls } from './memory/robust-futex.ts';
import { segmentCalls } from './memory/segments.ts';
import { semaphoreCalls } from './memory/semaphores.ts';
import { futex } from './memory/shared-futex.ts';
import { awaitVfork, clone } from './process/clone.ts';
import { exitCalls } from './process/exit.ts';
import { groupCalls } from './process/groups.ts';
import { waitCalls } from './process/wait.ts';
import { epollCalls, epollOperations } from './readiness/epoll.ts';
import { pollCalls } from './readiness/poll.ts';
import { park } from './scheduling/park.ts';
import { stall } from './scheduling/stalls.ts';
import { cpuFault, restoreMask, signalCalls } from './signals/calls.ts';
import { signalfdCalls, signalfdOperations } from './signals/signalfd.ts';
import { socketCalls, socketOperations } from './sockets/index.ts';
import { signalTimerCalls } from './timers/signal-timers.ts';
import { timerfdCalls, timerfdOperations } from './timers/timerfd.ts';

registerKinds({
  ...fileOperations,
  socket: socketOperations,
  device: deviceOperations,
  pipe: pipeOperations,
  eventfd: eventfdOperations,
  stream: streamOperations,
  terminal: terminalOperations,
  epoll: epollOperations,
  signalfd: signalfdOperations,
  timerfd: timerfdOperations,
});

const byName: Handlers = {
  ...descriptorCalls,
  ...eventfdCalls,
  ...pipeCalls,
  ...execCalls,
  ...fileCalls,
  ...machineCalls,
  ...mappingCalls,
  ...robustFutexCalls,
  ...segmentCalls,
  ...semaphoreCalls,
  ...exitCalls,
  ...groupCalls,
  ...waitCalls,
  ...epollCalls,
  ...pollCalls,
  ...signalCalls,
  ...signalfdCalls,
  ...socketCalls,
  ...signalTimerCalls,
  ...timerfdCalls,
  clone,
  futex,
};

const byNumber = new Map<number, Handler>([
  ...Object.entries(byName).map(([name, handler]) => [SYSCALLS[name as SyscallName].number, handler] as const),
  [SHIM_CALLS.fault, cpuFault],
  [SHIM_CALLS.restoreMask, restoreMask],
  [SHIM_CALLS.park, park],
  [SHIM_CALLS.awaitVfork, awaitVfork],
  [SHIM_CALLS.start, () => 0],
  [SHIM_CALLS.job, () => 0],
  [SHIM_CALLS.stall, stall],
  [SHIM_CALLS.computed, (call) => (call.outside.computed(call), 0)],
]);

export function handlerOf(number: number): Handler | undefined {
  return byNumber.get(number);
}
