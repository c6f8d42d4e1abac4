import { EAGAIN, ECANCELED, EINVAL } from '../../base/errno.ts';
import { addEvent, notify, type Timeline } from '../../timeline/timeline.ts';
import type { Call, Handlers } from '../call.ts';
import { ANONYMOUS_MODE, describeBase, type DescriptionBase, type Operations } from '../descriptors/description.ts';
import { O_CLOEXEC, O_NONBLOCK, O_RDWR, POLLIN } from '../descriptors/flags.ts';
import { descriptionOfKind, install } from '../descriptors/table.ts';
import { type Countdown, createCountdown, setCountdown, storeCountdown, takeExpirations } from './countdown.ts';

export interface TimerFd extends DescriptionBase, Countdown {
  kind: 'timerfd';
  cancellation?: 'wanted' | 'due';
}

const TFD_TIMER_CANCEL_ON_SET = 2;

export function cancelOnStep(timeline: Timeline, timer: TimerFd): void {
  if (!timer.cancellation) return;
  timer.cancellation = 'due';
  notify(timeline, timer.waitable);
}

// A periodic timer that nobody reads costs no events, since the next is scheduled by the read.
export function armTimerFd(timeline: Timeline, timer: TimerFd): void {
  addEvent(timeline, timer.dueNs, { owner: 'timerfd', timer });
}

export function runTimerFdEvent(timeline: Timeline, timer: TimerFd): void {
  if (timer.dueNs === timeline.nowNs) notify(timeline, timer.waitable);
}

export const timerfdOperations: Operations<TimerFd> = {
  mode: ANONYMOUS_MODE,
  link: () => 'anon_inode:[timerfd]',
  explain: () => 'a timerfd',
  poll: (self, world) => (self.dueNs <= world.timeline.nowNs || self.cancellation === 'due' ? POLLIN : 0),
  read(self, call, target) {
    if (target.remaining < 8) return -EINVAL;
    if (self.cancellation === 'due') {
      self.cancellation = 'wanted';
      return -ECANCELED;
    }
    const count = takeExpirations(self, call.nowNs);
    if (count === 0n) return -EAGAIN;
    armTimerFd(call.world.timeline, self);
    return target.put(new Uint8Array(BigUint64Array.of(count).buffer));
  },
};

const timerAt = (call: Call) => descriptionOfKind(call, call.int(0), 'timerfd');

export const timerfdCalls: Handlers = {
  timerfd_create(call) {
    const flags = call.int(1);
    if (flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
    const base = { ...createCountdown(call.int(0)), ...describeBase(call.world, O_RDWR | (flags & O_NONBLOCK)) };
    return install(call.process, { ...base, kind: 'timerfd' }, (flags & O_CLOEXEC) !== 0);
  },
  timerfd_settime(call) {
    const timer = timerAt(call);
    setCountdown(call, timer, call.int(1), 2);
    timer.cancellation = timer.isOnWallClock && call.int(1) & TFD_TIMER_CANCEL_ON_SET ? 'wanted' : undefined;
    armTimerFd(call.world.timeline, timer);
    return 0;
  },
  timerfd_gettime: (call) => storeCountdown(call, timerAt(call), call.long(1)),
};
