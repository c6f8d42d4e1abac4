import { SHIM_CALLS } from '../wire/frames.ts';
import { type SyscallName, SYSCALLS } from '../wire/syscalls.ts';
import type { Handler, Handlers } from './call.ts';
import { descriptorCalls } from './descriptors/calls.ts';
import { eventfdCalls } from './descriptors/eventfd.ts';
import { pipeCalls } from './descriptors/pipe.ts';
import { execCalls } from './exec/exec.ts';
import { fileCalls } from './files/index.ts';
import { machineCalls } from './machine/index.ts';
import { mappingCalls } from './memory/mappings.ts';
import { segmentCalls } from './memory/segments.ts';
import { futex } from './memory/shared-futex.ts';
import { awaitVfork, clone } from './process/clone.ts';
import { exitCalls } from './process/exit.ts';
import { groupCalls } from './process/groups.ts';
import { waitCalls } from './process/wait.ts';
import { epollCalls } from './readiness/epoll.ts';
import { pollCalls } from './readiness/poll.ts';
import { park } from './scheduling/park.ts';
import { cpuFault, restoreMask, signalCalls } from './signals/calls.ts';
import { signalfdCalls } from './signals/signalfd.ts';
import { socketCalls } from './sockets/index.ts';
import { signalTimerCalls } from './timers/signal-timers.ts';
import { timerfdCalls } from './timers/timerfd.ts';

// Built on first use, because the handlers' files import each other.
let byNumber: Map<number, Handler> | undefined;

function collect(): Map<number, Handler> {
  const byName: Handlers = {
    ...descriptorCalls,
    ...eventfdCalls,
    ...pipeCalls,
    ...execCalls,
    ...fileCalls,
    ...machineCalls,
    ...mappingCalls,
    ...segmentCalls,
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
  return new Map([
    ...Object.entries(byName).map(([name, handler]) => [SYSCALLS[name as SyscallName].number, handler] as const),
    [SHIM_CALLS.fault, cpuFault],
    [SHIM_CALLS.restoreMask, restoreMask],
    [SHIM_CALLS.park, park],
    [SHIM_CALLS.awaitVfork, awaitVfork],
  ]);
}

export function handlerOf(number: number): Handler | undefined {
  return (byNumber ??= collect()).get(number);
}
