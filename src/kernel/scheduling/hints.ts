// Tells the shim what its next reads, writes and epoll waits would return, so that it need not cross for them.
// A hint changes no state, and so no result.
import { HINT_LIMIT } from '../../wire/layout.ts';
import { HINT_ROOM_BYTES, type Link } from '../../wire/link.ts';
import type { Description } from '../descriptors/description.ts';
import { O_ACCMODE, O_RDONLY, READABLE, WRITABLE } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import type { Space } from '../process/process.ts';
import { EPOLLET, type EpollItem, readyItems } from '../readiness/epoll.ts';
import type { World } from '../world.ts';

const WRITTEN_LIMIT = 3;
/** A guest that has moved on to other work soon stops paying for hints. */
const FRESH_TURNS = 3;
const NO_BYTES: readonly Uint8Array[] = [];

export interface Hints {
  epollFd: number;
  /** What the last epoll wait reported and the guest has yet to read, next first. */
  readyFds: number[];
  writtenFds: number[];
  turnsLeft: number;
}

export function createHints(): Hints {
  return { epollFd: -1, readyFds: [], writtenFds: [], turnsLeft: 0 };
}

export function noteEpollWait({ hints }: Space, epollFd: number, reported: EpollItem[]): void {
  hints.epollFd = epollFd;
  hints.readyFds = reported.map((item) => item.fd);
  hints.turnsLeft = FRESH_TURNS;
}

export function noteWrite({ hints }: Space, fd: number): void {
  if (!hints.writtenFds.includes(fd) && hints.writtenFds.push(fd) > WRITTEN_LIMIT) hints.writtenFds.shift();
  hints.turnsLeft = FRESH_TURNS;
}

const hinted: Description[] = [];
const readAhead: Description[] = [];
let roomBytes = 0;

function hint(world: World, link: Link, fd: number, description: Description | undefined): void {
  if (!description || hinted.includes(description)) return;
  const operations = operationsOf(description);
  const credit = operations.credit?.(description, world);
  if (!credit) return;
  let [readable, readableBytes] = [operations.peek?.(description) ?? NO_BYTES, 0];
  for (const chunk of readable) readableBytes += chunk.length;
  if (readableBytes > roomBytes) [readable, readableBytes] = [NO_BYTES, 0];
  roomBytes -= readableBytes + 8;
  hinted.push(description);
  if (readableBytes > 0) readAhead.push(description);
  const creditBytes = (description.flags & O_ACCMODE) === O_RDONLY ? 0 : credit.sizeBytes;
  link.hint(fd, readable, readableBytes, creditBytes, credit.unseenForNs);
}

function isQuietOnceRead(item: EpollItem, world: World): boolean {
  const { description, events } = item;
  if (events & (EPOLLET | WRITABLE) || !readAhead.includes(description)) return false;
  return (operationsOf(description).poll!(description, world) & ~WRITABLE) === READABLE;
}

export function sendHints(world: World, space: Space, link: Link): void {
  const { hints } = space;
  if (hints.turnsLeft === 0) return;
  // Read-ahead that a crossing cuts short is wasted, so offer less each time.
  const readyLimit = (HINT_LIMIT - WRITTEN_LIMIT) >> (2 * (FRESH_TURNS - hints.turnsLeft--));
  const { slots } = space.owner;
  hinted.length = readAhead.length = 0;
  roomBytes = HINT_ROOM_BYTES;
  for (const fd of hints.writtenFds) hint(world, link, fd, slots[fd]?.description);
  for (let at = 0; at < hints.readyFds.length && at < readyLimit; at++) {
    hint(world, link, hints.readyFds[at]!, slots[hints.readyFds[at]!]?.description);
  }

  const epoll = slots[hints.epollFd]?.description;
  if (epoll?.kind !== 'epoll' || epoll.candidates.length > HINT_LIMIT) return;
  if (readyItems(epoll, world).every((item) => isQuietOnceRead(item, world))) link.quiet(hints.epollFd);
}
