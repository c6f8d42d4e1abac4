// Tells the shim what its next reads, writes and epoll waits would return, so that it need not cross for them.
// A hint changes no state, and so no result.
import { HINT_LIMIT } from '../../wire/layout.ts';
import { HINT_ROOM_BYTES, type Wire } from '../../wire/wire.ts';
import type { World } from '../../world.ts';
import type { Description } from '../descriptors/description.ts';
import { O_ACCMODE, O_RDONLY, READABLE, WRITABLE } from '../descriptors/flags.ts';
import { operationsOf } from '../descriptors/kinds.ts';
import type { Space } from '../process/process.ts';
import { EPOLLET, type EpollItem, readyItems } from '../readiness/epoll.ts';

const WRITTEN_LIMIT = 3;
/** A guest that has moved on to other work soon stops paying for hints. */
const FRESH_TURNS = 3;
const NO_CHUNKS: readonly Uint8Array[] = [];

export interface Hints {
  epollFd: number;
  /** What the last epoll wait reported, and how far the guest has come in reading those. */
  readyFds: number[];
  readyAt: number;
  /** Read-ahead that a crossing cuts short is wasted, so the offer follows how much of the last one was used. */
  offeredAt: number;
  offerCount: number;
  writtenFds: number[];
  turnsLeft: number;
}

export function createHints(): Hints {
  return { epollFd: -1, readyFds: [], readyAt: 0, offeredAt: 0, offerCount: 4, writtenFds: [], turnsLeft: 0 };
}

export function noteEpollWait({ hints }: Space, epollFd: number, reported: EpollItem[]): void {
  hints.epollFd = epollFd;
  hints.readyFds = reported.map((item) => item.fd);
  hints.readyAt = 0;
  hints.offeredAt = -1;
  hints.turnsLeft = FRESH_TURNS;
}

export function noteRead({ hints }: Space, fd: number): void {
  const at = hints.readyFds.indexOf(fd, hints.readyAt);
  if (at < 0) return;
  hints.readyAt = at;
  hints.turnsLeft = FRESH_TURNS;
}

export function noteWrite({ hints }: Space, fd: number): void {
  const { writtenFds } = hints;
  if (!writtenFds.includes(fd) && writtenFds.push(fd) > WRITTEN_LIMIT) writtenFds.shift();
  hints.turnsLeft = FRESH_TURNS;
}

// Which descriptions this turn's hints cover, and whether with all that can be read from them.
const hinted: Description[] = [];
const readAhead: boolean[] = [];
let hintCount = 0;
let roomBytes = 0;
let hasForecast = false;

function positionOf(description: Description): number {
  for (let at = 0; at < hintCount; at++) if (hinted[at] === description) return at;
  return -1;
}

function hint(world: World, wire: Wire, fd: number, description: Description | undefined): void {
  if (!description || positionOf(description) >= 0) return;
  const operations = operationsOf(description);
  const credit = operations.credit?.(description, world);
  let readableBytes = 0;
  if (credit) {
    let readable = operations.peek?.(description) ?? NO_CHUNKS;
    for (const chunk of readable) readableBytes += chunk.length;
    if (readableBytes > roomBytes) {
      readable = NO_CHUNKS;
      readableBytes = 0;
    }
    roomBytes -= readableBytes;
    const creditBytes = (description.flags & O_ACCMODE) === O_RDONLY ? 0 : credit.sizeBytes;
    const events = description.kind === 'socket' ? operations.poll?.(description, world) : 0;
    const isIdle = events === (readableBytes > 0 ? READABLE | WRITABLE : WRITABLE);
    wire.hint(fd, readable, readableBytes, creditBytes, credit.unseenForNs, isIdle);
  } else {
    const forecast = hasForecast ? undefined : operations.forecast?.(description);
    if (!forecast) return;
    hasForecast = true;
    wire.datagrams(fd, forecast);
  }
  hinted[hintCount] = description;
  readAhead[hintCount++] = !credit || readableBytes > 0;
}

function isQuietOnceRead(item: EpollItem, world: World): boolean {
  const { description, events } = item;
  const at = positionOf(description);
  if (events & (EPOLLET | WRITABLE) || at < 0 || !readAhead[at]) return false;
  return (operationsOf(description).poll!(description, world) & ~WRITABLE) === READABLE;
}

export function sendHints(world: World, space: Space, wire: Wire): void {
  const { hints } = space;
  if (hints.turnsLeft === 0) return;
  hints.turnsLeft--;
  const { readyFds, readyAt } = hints;
  const { slots } = space.owner;
  if (hints.offeredAt >= 0) {
    hints.offerCount = Math.min(2 * (readyAt - hints.offeredAt) + 3, HINT_LIMIT - WRITTEN_LIMIT);
  }
  hints.offeredAt = readyAt;
  hintCount = 0;
  hasForecast = false;
  // The other half is for a forecast.
  roomBytes = HINT_ROOM_BYTES / 2;
  const end = Math.min(readyFds.length, readyAt + hints.offerCount);
  for (let at = readyAt; at < end; at++) hint(world, wire, readyFds[at]!, slots[readyFds[at]!]?.description);
  for (const fd of hints.writtenFds) hint(world, wire, fd, slots[fd]?.description);

  const epoll = hints.epollFd < 0 ? undefined : slots[hints.epollFd]?.description;
  if (epoll?.kind !== 'epoll' || epoll.candidates.length > HINT_LIMIT) return;
  for (const item of readyItems(epoll, world)) if (!isQuietOnceRead(item, world)) return;
  wire.quiet(hints.epollFd);
}
