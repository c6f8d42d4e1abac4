import { type ByteQueue, createByteQueue, dropBytes, peekBytes, pushBytes } from '../../base/byte-queue.ts';
import { EAGAIN, EBUSY, EINVAL, ENXIO, EPERM, EPIPE } from '../../base/errno.ts';
import { notify, type Waitable } from '../../timeline/timeline.ts';
import type { World } from '../../world.ts';
import type { Call, Handlers } from '../call.ts';
import type { Target } from './buffers.ts';
import { describeBase, type Description, type DescriptionBase, type Operations } from './description.ts';
import {
  FIONREAD,
  O_ACCMODE,
  O_CLOEXEC,
  O_NONBLOCK,
  O_RDONLY,
  O_RDWR,
  O_WRONLY,
  POLLERR,
  POLLHUP,
  READABLE,
  WRITABLE,
} from './flags.ts';
import { install, requireTwoFreeFds } from './table.ts';

export const PIPE_MODE = 0o010600;
/** A write up to this size is never split. */
const PIPE_BUF = 4096;
const DEFAULT_CAPACITY_BYTES = 65536;
const LARGEST_CAPACITY_BYTES = 1 << 20;

export interface Pipe {
  queue: ByteQueue;
  capacityBytes: number;
  readers: number;
  writers: number;
  /** How often each end was ever opened, which is what a blocked `open` of a FIFO waits to see change. */
  readOpens: number;
  writeOpens: number;
  /** Threads blocked in `open`, which already count as that end. */
  readOpeners: Waitable;
  writeOpeners: Waitable;
  readable: Waitable;
  writable: Waitable;
}

export interface PipeEnd extends DescriptionBase {
  kind: 'pipe';
  pipe: Pipe;
}

export function createPipe(): Pipe {
  return {
    queue: createByteQueue(),
    capacityBytes: DEFAULT_CAPACITY_BYTES,
    readers: 0,
    writers: 0,
    readOpens: 0,
    writeOpens: 0,
    readOpeners: { waiters: [] },
    writeOpeners: { waiters: [] },
    readable: { waiters: [] },
    writable: { waiters: [] },
  };
}

const reads = (flags: number) => (flags & O_ACCMODE) !== O_WRONLY;
const writes = (flags: number) => (flags & O_ACCMODE) !== O_RDONLY;
const roomBytes = (pipe: Pipe) => pipe.capacityBytes - pipe.queue.sizeBytes;
const hasReader = (pipe: Pipe) => pipe.readers + pipe.readOpeners.waiters.length > 0;
const hasWriter = (pipe: Pipe) => pipe.writers + pipe.writeOpeners.waiters.length > 0;

function openEnd(world: World, pipe: Pipe, flags: number): PipeEnd {
  if (reads(flags)) {
    pipe.readers++;
    pipe.readOpens++;
    notify(world.timeline, pipe.writeOpeners);
  }
  if (writes(flags)) {
    pipe.writers++;
    pipe.writeOpens++;
    notify(world.timeline, pipe.readOpeners);
  }
  // An end that does both has only one waitable, so from now on the pipe has too.
  if ((flags & O_ACCMODE) === O_RDWR && pipe.writers === 1) pipe.writable = pipe.readable;
  const waitable = reads(flags) ? pipe.readable : pipe.writable;
  return { ...describeBase(world, flags & (O_ACCMODE | O_NONBLOCK), waitable), kind: 'pipe', pipe };
}

export function openFifo(call: Call, pipe: Pipe, flags: number): Description | number {
  const reading = reads(flags);
  const [hasPeer, peerOpens] = reading ? [hasWriter(pipe), pipe.writeOpens] : [hasReader(pipe), pipe.readOpens];
  if (!call.retried) call.progress = peerOpens;
  if (hasPeer || peerOpens !== call.progress || (flags & O_ACCMODE) === O_RDWR || (reading && flags & O_NONBLOCK)) {
    return openEnd(call.world, pipe, flags);
  }
  if (flags & O_NONBLOCK) return -ENXIO;
  return call.block({ on: [reading ? pipe.readOpeners : pipe.writeOpeners], what: 'the other end of a FIFO' });
}

export function readQueue(queue: ByteQueue, target: Target): number {
  const count = peekBytes(queue, target.remaining, (bytes) => target.put(bytes));
  dropBytes(queue, count);
  return count;
}

export function storeUnreadCount(call: Call, request: number, address: number, queue: ByteQueue): number | undefined {
  if (request !== FIONREAD) return undefined;
  call.reserve(address, 4).writeInt32LE(queue.sizeBytes);
  return 0;
}

export const pipeOperations: Operations<PipeEnd> = {
  mode: PIPE_MODE,
  link: (self) => `pipe:[${self.id}]`,
  explain: () => 'a pipe',
  poll({ pipe, flags }) {
    const hungUp = !hasWriter(pipe) && pipe.writeOpens > 0;
    const reading = (pipe.queue.sizeBytes > 0 ? READABLE : 0) | (hungUp ? POLLHUP : 0);
    const writing = (roomBytes(pipe) >= PIPE_BUF ? WRITABLE : 0) | (hasReader(pipe) ? 0 : POLLERR);
    return (reads(flags) ? reading : 0) | (writes(flags) ? writing : 0);
  },
  read({ pipe }, call, target) {
    if (target.remaining === 0) return 0;
    if (pipe.queue.sizeBytes === 0) return hasWriter(pipe) ? -EAGAIN : 0;
    if (roomBytes(pipe) < PIPE_BUF) notify(call.world.timeline, pipe.writable);
    return readQueue(pipe.queue, target);
  },
  write({ pipe }, call, payload) {
    if (payload.remaining === 0) return 0;
    if (!hasReader(pipe)) return -EPIPE;
    const count = Math.min(payload.remaining, roomBytes(pipe));
    if (count < Math.min(payload.remaining, PIPE_BUF)) return -EAGAIN;
    pushBytes(pipe.queue, payload.take(count));
    notify(call.world.timeline, pipe.readable);
    return count;
  },
  ioctl: ({ pipe }, call, request, address) => storeUnreadCount(call, request, address, pipe.queue),
  close({ pipe, flags }, { world }) {
    if (reads(flags) && --pipe.readers === 0) notify(world.timeline, pipe.writable);
    if (writes(flags) && --pipe.writers === 0) notify(world.timeline, pipe.readable);
    if (!hasReader(pipe) && !hasWriter(pipe)) pipe.queue = createByteQueue();
  },
};

export function resizePipe(world: World, pipe: Pipe, wantedBytes: number): number {
  if (wantedBytes > LARGEST_CAPACITY_BYTES) return -EPERM;
  const capacityBytes = 2 ** Math.ceil(Math.log2(Math.max(wantedBytes, PIPE_BUF)));
  if (capacityBytes < pipe.queue.sizeBytes) return -EBUSY;
  notify(world.timeline, pipe.writable);
  return (pipe.capacityBytes = capacityBytes);
}

function create(call: Call, flags: number): number {
  const { process, world } = call;
  if (flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  requireTwoFreeFds(process);
  const pipe = createPipe();
  const open = (mode: number) => install(process, openEnd(world, pipe, mode | flags), (flags & O_CLOEXEC) !== 0);
  call.store(call.long(0), new Uint8Array(Int32Array.of(open(O_RDONLY), open(O_WRONLY)).buffer));
  return 0;
}

export const pipeCalls: Handlers = {
  pipe: (call) => create(call, 0),
  pipe2: (call) => create(call, call.int(1)),
};
