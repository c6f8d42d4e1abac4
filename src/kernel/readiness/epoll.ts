import { EEXIST, EINTR, EINVAL, ELOOP, ENOENT, EPERM } from '../../base/errno.ts';
import { notify } from '../../timeline/timeline.ts';
import type { World } from '../../world.ts';
import type { Call, Handlers } from '../call.ts';
import {
  ANONYMOUS_MODE,
  describeBase,
  type Description,
  type DescriptionBase,
  type Operations,
} from '../descriptors/description.ts';
import { O_CLOEXEC, O_RDWR, POLLERR, POLLHUP, READABLE } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import { descriptionAt, descriptionOfKind, install } from '../descriptors/table.ts';
import { noteEpollWait } from '../scheduling/hints.ts';
import { waitUnderMask } from '../signals/calls.ts';
import { loadDeadline, millisecondsDeadline } from '../timers/timespec.ts';

const EPOLL_CTL_ADD = 1;
const EPOLL_CTL_DEL = 2;
const EPOLL_CTL_MOD = 3;
const EPOLLONESHOT = 1 << 30;
export const EPOLLET = 1 << 31;
const EVENT_BYTES = 12;
const REPORT_LIMIT = 4096;

export interface EpollItem {
  epoll: Epoll;
  fd: number;
  description: Description;
  events: number;
  dataLow: number;
  dataHigh: number;
  /** Whether it is among the set's candidates. */
  listed: boolean;
  /** Reports follow this, and not the order of the list, which depends on when it was last pruned. */
  turn: number;
}

export interface Epoll extends DescriptionBase {
  kind: 'epoll';
  items: Map<number, EpollItem>;
  /** Every item that may be ready. */
  candidates: EpollItem[];
  turns: number;
}

const itemKey = (description: Description, fd: number) => description.id * 2 ** 20 + fd;

function readyEvents(item: EpollItem, world: World): number {
  return operationsOf(item.description).poll!(item.description, world) & item.events;
}

export function itemChanged(item: EpollItem, world: World): void {
  if (readyEvents(item, world) === 0) return;
  const { epoll } = item;
  item.turn = ++epoll.turns;
  if (!item.listed) epoll.candidates.push(item);
  item.listed = true;
  notify(world.timeline, epoll.waitable);
}

export function readyItems(epoll: Epoll, world: World): EpollItem[] {
  if (epoll.candidates.length > 0) {
    epoll.candidates = epoll.candidates.filter((item) => (item.listed &&= readyEvents(item, world) !== 0));
  }
  return epoll.candidates;
}

function remove(item: EpollItem): void {
  const { waiters } = item.description.waitable;
  waiters.splice(waiters.indexOf(item), 1);
  item.epoll.items.delete(itemKey(item.description, item.fd));
  item.listed = false;
}

/** A description that is gone leaves every set. */
export function leaveEpollSets(description: Description): void {
  for (const item of [...description.waitable.waiters] as Partial<EpollItem>[]) {
    if (item.description === description) remove(item as EpollItem);
  }
}

export const epollOperations: Operations<Epoll> = {
  mode: ANONYMOUS_MODE,
  link: () => 'anon_inode:[eventpoll]',
  poll: (self, world) => (readyItems(self, world).length > 0 ? READABLE : 0),
  close: (self) => self.items.forEach(remove),
};

const epollAt = (call: Call) => descriptionOfKind(call, call.int(0), 'epoll');

function create(call: Call, flags: number): number {
  const epoll: Epoll = {
    ...describeBase(call.world, O_RDWR),
    kind: 'epoll',
    items: new Map(),
    candidates: [],
    turns: 0,
  };
  return flags & ~O_CLOEXEC ? -EINVAL : install(call.process, epoll, flags !== 0);
}

function reaches(from: Description, epoll: Epoll): boolean {
  return (
    from === epoll ||
    (from.kind === 'epoll' && [...from.items.values()].some((item) => reaches(item.description, epoll)))
  );
}

function control(call: Call): number {
  const operation = call.int(1);
  const fd = call.int(2);
  const description = descriptionAt(call, fd);
  if (!operationsOf(description).poll) return -EPERM;
  const epoll = epollAt(call);
  if (description === epoll || operation < EPOLL_CTL_ADD || operation > EPOLL_CTL_MOD) return -EINVAL;
  let item = epoll.items.get(itemKey(description, fd));
  if (operation === EPOLL_CTL_ADD ? item : !item) return item ? -EEXIST : -ENOENT;
  if (operation === EPOLL_CTL_DEL) {
    remove(item!);
    return 0;
  }

  const event = call.load(call.long(3), EVENT_BYTES);
  if (!item) {
    if (reaches(description, epoll)) return -ELOOP;
    item = { epoll, fd, description, events: 0, dataLow: 0, dataHigh: 0, listed: false, turn: 0 };
    epoll.items.set(itemKey(description, fd), item);
    description.waitable.waiters.push(item);
  }
  item.events = event.readInt32LE(0) | POLLERR | POLLHUP;
  item.dataLow = event.readInt32LE(4);
  item.dataHigh = event.readInt32LE(8);
  itemChanged(item, call.world);
  return 0;
}

function wait(call: Call, deadlineNs: bigint): number {
  const epoll = epollAt(call);
  const capacity = Math.min(call.int(2), REPORT_LIMIT);
  if (capacity <= 0) return -EINVAL;
  const ready = readyItems(epoll, call.world);
  if (ready.length === 0 && call.nowNs < deadlineNs) {
    return call.block({ on: [epoll.waitable], what: 'an event', subjects: [epoll], deadlineNs, interrupted: -EINTR });
  }

  const reported = ready.length > 1 ? ready.sort((a, b) => a.turn - b.turn).slice(0, capacity) : ready;
  noteEpollWait(call.thread.space, call.int(0), reported);
  if (reported.length === 0) return 0;
  const bytes = call.reserve(call.long(1), reported.length * EVENT_BYTES);
  let edges = false;
  reported.forEach((item, at) => {
    bytes.writeInt32LE(readyEvents(item, call.world), at * EVENT_BYTES);
    bytes.writeInt32LE(item.dataLow, at * EVENT_BYTES + 4);
    bytes.writeInt32LE(item.dataHigh, at * EVENT_BYTES + 8);
    item.turn = ++epoll.turns;
    if (item.events & (EPOLLET | EPOLLONESHOT)) {
      item.listed = false;
      edges = true;
    }
    if (item.events & EPOLLONESHOT) item.events = 0;
  });
  if (edges) epoll.candidates = ready.filter((item) => item.listed);
  return reported.length;
}

export const epollCalls: Handlers = {
  epoll_create: (call) => (call.int(0) > 0 ? create(call, 0) : -EINVAL),
  epoll_create1: (call) => create(call, call.int(0)),
  epoll_ctl: control,
  epoll_wait: (call) => wait(call, millisecondsDeadline(call, call.int(3))),
  epoll_pwait(call) {
    waitUnderMask(call, call.long(4));
    return wait(call, millisecondsDeadline(call, call.int(3)));
  },
  epoll_pwait2(call) {
    waitUnderMask(call, call.long(4));
    return wait(call, loadDeadline(call, call.long(3)));
  },
};
