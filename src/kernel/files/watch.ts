// Tells inotify instances what happens to the inodes that they watch.
import type { Inode, Place } from '../../disk/inode.ts';
import { notify } from '../../timeline/timeline.ts';
import type { DescriptionBase } from '../descriptors/description.ts';

export const IN_ACCESS = 0x1;
export const IN_MODIFY = 0x2;
export const IN_ATTRIB = 0x4;
export const IN_CLOSE_WRITE = 0x8;
export const IN_CLOSE_NOWRITE = 0x10;
export const IN_OPEN = 0x20;
export const IN_MOVED_FROM = 0x40;
export const IN_MOVED_TO = 0x80;
export const IN_CREATE = 0x100;
export const IN_DELETE = 0x200;
export const IN_MOVE_SELF = 0x800;
const IN_DELETE_SELF = 0x400;
const IN_Q_OVERFLOW = 0x4000;
const IN_IGNORED = 0x8000;
const IN_ISDIR = 0x40000000;
const IN_ONESHOT = 1 << 31;
const MOST_QUEUED_EVENTS = 16384;

export interface Watch {
  id: number;
  inotify: Inotify;
  inode: Inode;
  mask: number;
}

export interface WatchEvent {
  watchId: number;
  mask: number;
  cookie: number;
  name: string;
}

export interface Inotify extends DescriptionBase {
  kind: 'inotify';
  watches: Map<number, Watch>;
  lastWatchId: number;
  events: WatchEvent[];
}

function enqueue({ inotify, inode }: Watch, event: WatchEvent): void {
  const { events } = inotify;
  if (events.length >= MOST_QUEUED_EVENTS) event = { watchId: -1, mask: IN_Q_OVERFLOW, cookie: 0, name: '' };
  const last = events.at(-1);
  if (last?.watchId === event.watchId && last.mask === event.mask && last.name === event.name) return;
  events.push(event);
  notify(inode.device.timeline, inotify.waitable);
}

export function removeWatch(watch: Watch): void {
  watch.inode.watches = watch.inode.watches!.filter((other) => other !== watch);
  watch.inotify.watches.delete(watch.id);
  enqueue(watch, { watchId: watch.id, mask: IN_IGNORED, cookie: 0, name: '' });
}

export function tellWatchers(watched: Inode | undefined, mask: number, name = '', cookie = 0): void {
  if (!watched?.watches) return;
  for (const watch of watched.watches) {
    if (!(watch.mask & mask & ~IN_ISDIR)) continue;
    enqueue(watch, { watchId: watch.id, mask, cookie, name });
    if (watch.mask & IN_ONESHOT) removeWatch(watch);
  }
}

const withType = (mask: number, inode: Inode) => (inode.type === 'directory' ? mask | IN_ISDIR : mask);

/** Something happened to a name, which concerns only its directory. */
export function announceName({ parent, name }: Place, inode: Inode, mask: number, cookie = 0): void {
  tellWatchers(parent, withType(mask, inode), name, cookie);
}

/** Something happened to an inode, which concerns its directory too. */
export function announce(place: Place, inode: Inode, mask: number): void {
  announceName(place.parent ? place : inode, inode, mask);
  tellWatchers(inode, withType(mask, inode));
}

export function announceIfGone(inode: Inode): void {
  if (inode.links > 0 || (inode.opens > 0 && inode.type !== 'directory')) return;
  tellWatchers(inode, IN_DELETE_SELF);
  for (const watch of inode.watches ?? []) removeWatch(watch);
}

/** The inode has lost a name. */
export function announceUnlinked(inode: Inode): void {
  if (inode.type !== 'directory') tellWatchers(inode, IN_ATTRIB);
  announceIfGone(inode);
}
