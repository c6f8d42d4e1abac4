// Timers that end in a signal: `alarm`, `setitimer` and POSIX timers.
import { EINVAL } from '../../base/errno.ts';
import { NEVER, SECOND } from '../../timeline/time.ts';
import { addEvent, type Timeline } from '../../timeline/timeline.ts';
import type { Kernel } from '../../world.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { readLong } from '../integers.ts';
import type { Process } from '../process/process.ts';
import { LAST_SIGNAL, SI_KERNEL, SI_TIMER, SIGALRM, type SignalInfo } from '../signals/numbers.ts';
import { sendSignal } from '../signals/send.ts';
import {
  type Countdown,
  createCountdown,
  remainingNs,
  setCountdown,
  storeCountdown,
  takeExpirations,
} from './countdown.ts';
import { deadlineAfter, TIMEVAL } from './timespec.ts';

const ITIMER_REAL = 0;
const ITIMER_PROF = 2;
const SIGEV_NONE = 1;
const SIGEV_THREAD_ID = 4;

export interface SignalTimer extends Countdown {
  /** Interval timers have negative ids, and POSIX timers the rest. */
  id: number;
  process: Process;
  info: SignalInfo | undefined;
  tid: number | undefined;
  overruns: number;
}

function addTimer(process: Process, id: number, clockId: number, info?: SignalInfo, tid?: number): SignalTimer {
  const timer = { ...createCountdown(clockId), id, process, info, tid, overruns: 0 };
  process.timers.set(id, timer);
  return timer;
}

export function armSignalTimer(timeline: Timeline, timer: SignalTimer): number {
  if (timer.info) addEvent(timeline, timer.dueNs, { owner: 'signalTimer', timer });
  return 0;
}

export function runSignalTimerEvent(kernel: Kernel, timer: SignalTimer): void {
  const { timeline } = kernel.world;
  const { process, info } = timer;
  if (process.timers.get(timer.id) !== timer || takeExpirations(timer, timeline.nowNs) === 0n) return;
  armSignalTimer(timeline, timer);
  const thread = timer.tid === undefined ? undefined : process.threads.get(timer.tid);
  const stillPending = (thread ?? process).pendingSignals.includes(info!);
  timer.overruns = stillPending ? timer.overruns + 1 : 0;
  if (!stillPending) sendSignal(kernel, process, info!, thread);
}

export function dropPosixTimers(process: Process): void {
  for (const id of process.timers.keys()) if (id >= 0) process.timers.delete(id);
}

function intervalTimer({ process, outside }: Call, which: number): SignalTimer {
  if (which < ITIMER_REAL || which > ITIMER_PROF) fail(EINVAL);
  if (which !== ITIMER_REAL) outside.notice('profiling a guest is unsupported: timers on CPU time never fire');
  const info = which === ITIMER_REAL ? { signal: SIGALRM, code: SI_KERNEL } : undefined;
  return process.timers.get(-1 - which) ?? addTimer(process, -1 - which, 0, info);
}

function posixTimer(call: Call): SignalTimer {
  return (call.int(0) >= 0 && call.process.timers.get(call.int(0))) || fail(EINVAL);
}

export const signalTimerCalls: Handlers = {
  alarm(call) {
    const timer = intervalTimer(call, ITIMER_REAL);
    const seconds = BigInt(call.int(0) >>> 0);
    const leftNs = remainingNs(timer, call);
    Object.assign(timer, {
      intervalNs: 0n,
      periodNs: 0n,
      dueNs: seconds ? deadlineAfter(call, seconds * SECOND) : NEVER,
    });
    armSignalTimer(call.world.timeline, timer);
    return leftNs > 0n ? Math.max(1, Math.round(Number(leftNs) / 1e9)) : 0;
  },
  getitimer: (call) => storeCountdown(call, intervalTimer(call, call.int(0)), call.long(1), TIMEVAL),
  setitimer(call) {
    const timer = intervalTimer(call, call.int(0));
    setCountdown(call, timer, 0, 1, TIMEVAL);
    return armSignalTimer(call.world.timeline, timer);
  },
  timer_create(call) {
    const { process } = call;
    const id = Math.max(-1, ...process.timers.keys()) + 1;
    const event = call.long(1) ? call.load(call.long(1), 20) : undefined;
    const [signal, how] = event ? [event.readInt32LE(8), event.readInt32LE(12)] : [SIGALRM, 0];
    if (how !== SIGEV_NONE && (signal < 1 || signal > LAST_SIGNAL)) return -EINVAL;
    const info = { signal, code: SI_TIMER, pid: id, value: event ? readLong(event, 0) : id };
    const tid = how === SIGEV_THREAD_ID ? event!.readInt32LE(16) : undefined;
    addTimer(process, id, call.int(0), how === SIGEV_NONE ? undefined : info, tid);
    call.reserve(call.long(2), 4).writeInt32LE(id);
    return 0;
  },
  timer_settime(call) {
    const timer = posixTimer(call);
    setCountdown(call, timer, call.int(1), 2);
    return armSignalTimer(call.world.timeline, timer);
  },
  timer_gettime: (call) => storeCountdown(call, posixTimer(call), call.long(1)),
  timer_getoverrun: (call) => posixTimer(call).overruns,
  timer_delete(call) {
    call.process.timers.delete(posixTimer(call).id);
    return 0;
  },
};
