import { EAGAIN, EEXIST, EINVAL, ENOTDIR } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { ANONYMOUS_MODE, describeBase, type Operations } from '../descriptors/description.ts';
import { FIONREAD, O_CLOEXEC, O_NONBLOCK, READABLE } from '../descriptors/flags.ts';
import { descriptionOfKind, install } from '../descriptors/table.ts';
import { AT_FDCWD, AT_SYMLINK_NOFOLLOW, R_OK } from './constants.ts';
import { requireAccess } from './permission.ts';
import { existingAt } from './resolve.ts';
import { type Inotify, removeWatch, type WatchEvent } from './watch.ts';

const IN_ALL_EVENTS = 0xfff;
const IN_ONLYDIR = 0x1000000;
const IN_DONT_FOLLOW = 0x2000000;
const IN_MASK_CREATE = 0x10000000;
const IN_MASK_ADD = 0x20000000;
const HEADER_BYTES = 16;

function sizeOf({ name }: WatchEvent): number {
  return HEADER_BYTES + (name === '' ? 0 : Math.ceil((name.length + 1) / HEADER_BYTES) * HEADER_BYTES);
}

function encode(event: WatchEvent): Buffer {
  const bytes = Buffer.alloc(sizeOf(event));
  bytes.writeInt32LE(event.watchId, 0);
  bytes.writeInt32LE(event.mask, 4);
  bytes.writeUInt32LE(event.cookie, 8);
  bytes.writeUInt32LE(bytes.length - HEADER_BYTES, 12);
  bytes.write(event.name, HEADER_BYTES, 'latin1');
  return bytes;
}

export const inotifyOperations: Operations<Inotify> = {
  mode: ANONYMOUS_MODE,
  link: () => 'anon_inode:inotify',
  explain: () => 'a watch on files',
  poll: ({ events }) => (events.length > 0 ? READABLE : 0),
  read({ events }, _call, target) {
    if (events.length === 0) return -EAGAIN;
    let count = 0;
    let totalBytes = 0;
    for (; count < events.length && sizeOf(events[count]!) <= target.remaining; count++) {
      totalBytes += target.put(encode(events[count]!));
    }
    events.splice(0, count);
    return totalBytes || -EINVAL;
  },
  ioctl({ events }, call, request, address) {
    if (request !== FIONREAD) return undefined;
    call.reserve(address, 4).writeInt32LE(events.reduce((total, event) => total + sizeOf(event), 0));
    return 0;
  },
  close: ({ watches }) => watches.forEach(removeWatch),
};

function create(call: Call, flags: number): number {
  if (flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  const base = describeBase(call.world, flags & O_NONBLOCK);
  const inotify: Inotify = { ...base, kind: 'inotify', watches: new Map(), lastWatchId: 0, events: [] };
  return install(call.process, inotify, (flags & O_CLOEXEC) !== 0);
}

export const inotifyCalls: Handlers = {
  inotify_init: (call) => create(call, 0),
  inotify_init1: (call) => create(call, call.int(0)),
  inotify_add_watch(call) {
    const inotify = descriptionOfKind(call, call.int(0), 'inotify');
    const mask = call.int(2);
    if (!(mask & IN_ALL_EVENTS)) return -EINVAL;
    const { inode } = existingAt(call, AT_FDCWD, call.long(1), mask & IN_DONT_FOLLOW ? AT_SYMLINK_NOFOLLOW : 0);
    if (mask & IN_ONLYDIR && inode.type !== 'directory') return -ENOTDIR;
    requireAccess(call, inode, R_OK);
    let watch = inode.watches?.find((watch) => watch.inotify === inotify);
    if (watch && mask & IN_MASK_CREATE) return -EEXIST;
    if (!watch) {
      watch = { id: ++inotify.lastWatchId, inotify, inode, mask };
      inotify.watches.set(watch.id, watch);
      (inode.watches ??= []).push(watch);
    }
    watch.mask = mask & IN_MASK_ADD ? watch.mask | mask : mask;
    return watch.id;
  },
  inotify_rm_watch(call) {
    removeWatch(descriptionOfKind(call, call.int(0), 'inotify').watches.get(call.int(1)) ?? fail(EINVAL));
    return 0;
  },
};
