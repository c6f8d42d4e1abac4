// Advisory locks. Record locks belong to a process or a description, and `flock` is a separate world.
import { EAGAIN, EDEADLK, EINVAL } from '../../base/errno.ts';
import type { Inode } from '../../disk/inode.ts';
import { notify } from '../../timeline/timeline.ts';
import type { Call, Handlers } from '../call.ts';
import type { Process } from '../process/process.ts';
import { type OpenFile, pathOfDescription, usableAt } from './open-file.ts';

const LOCK_SH = 1;
const LOCK_EX = 2;
const LOCK_NB = 4;
const LOCK_UN = 8;

export interface Lock {
  family: 'record' | 'flock';
  owner: Process | OpenFile;
  exclusive: boolean;
  start: number;
  /** Infinity reaches past any end of the file. */
  end: number;
}

const overlap = (a: Lock, b: Lock) => a.family === b.family && a.start < b.end && b.start < a.end;

export function conflictWith(inode: Inode, wanted: Lock): Lock | undefined {
  return inode.locks?.held.find(
    (held) => held.owner !== wanted.owner && overlap(held, wanted) && (held.exclusive || wanted.exclusive),
  );
}

/** Takes the range out of its owner's locks. */
export function unlock({ locks, device }: Inode, range: Lock): void {
  if (!locks) return;
  locks.held = locks.held.flatMap((held) => {
    if (held.owner !== range.owner || !overlap(held, range)) return [held];
    notify(device.timeline, locks.released);
    return [
      { ...held, end: range.start },
      { ...held, start: range.end },
    ].filter((part) => part.start < part.end);
  });
}

/** As on Linux, only cycles among the record locks of processes are found. */
function wouldDeadlock(inode: Inode, wanted: Lock): boolean {
  const awaited = new Set([conflictWith(inode, wanted)?.owner]);
  for (const owner of awaited) {
    if (!owner || !('pid' in owner)) continue;
    if (owner === wanted.owner) return true;
    for (const { blocked } of owner.threads.values()) {
      const next = blocked?.wait?.lock;
      if (next?.wanted.owner === owner) awaited.add(conflictWith(next.inode, next.wanted)?.owner);
    }
  }
  return false;
}

export function lock(call: Call, self: OpenFile, wanted: Lock, wait: boolean): number {
  const { inode } = self;
  const locks = (inode.locks ??= { held: [], released: { waiters: [] } });
  if (conflictWith(inode, wanted)) {
    if (!wait) return -EAGAIN;
    if (wouldDeadlock(inode, wanted)) return -EDEADLK;
    return call.block({ on: [locks.released], what: `a lock on ${pathOfDescription(self)}`, lock: { inode, wanted } });
  }
  unlock(inode, wanted);
  const joins = (held: Lock) =>
    held.owner === wanted.owner &&
    held.family === wanted.family &&
    held.exclusive === wanted.exclusive &&
    (held.end === wanted.start || held.start === wanted.end);
  const joined = [wanted, ...locks.held.filter(joins)];
  const start = Math.min(...joined.map(({ start }) => start));
  const end = Math.max(...joined.map(({ end }) => end));
  locks.held = [...locks.held.filter((held) => !joins(held)), { ...wanted, start, end }];
  return 0;
}

export function releaseLocksOf(owner: Lock['owner'], { locks, device }: Inode): void {
  if (!locks?.held.some((held) => held.owner === owner)) return;
  locks.held = locks.held.filter((held) => held.owner !== owner);
  notify(device.timeline, locks.released);
}

export const lockCalls: Handlers = {
  flock(call) {
    const self = usableAt(call, call.int(0));
    const operation = call.int(1) & ~LOCK_NB;
    if (operation !== LOCK_SH && operation !== LOCK_EX && operation !== LOCK_UN) return -EINVAL;
    if (self.kind !== 'file') return 0;
    const wanted: Lock = { family: 'flock', owner: self, exclusive: operation === LOCK_EX, start: 0, end: Infinity };
    // Linux gives up the old lock first, also when the new one cannot be had.
    unlock(self.inode, wanted);
    return operation === LOCK_UN ? 0 : lock(call, self, wanted, !(call.int(1) & LOCK_NB));
  },
};
