// Moves bytes between a guest's buffers and a description, blocking as Linux does.
import { EAGAIN, EINTR, EINVAL, EPIPE } from '../../base/errno.ts';
import { digestBytes } from '../../timeline/digest.ts';
import { after } from '../../timeline/time.ts';
import { BLOCKED, type Call, fail } from '../call.ts';
import { SIGPIPE } from '../signals/numbers.ts';
import { raise } from '../signals/send.ts';
import type { Description } from './description.ts';
import { O_NONBLOCK } from './flags.ts';
import { operationsOf } from './kinds.ts';

const IOV_MAX = 1024;
const LARGEST_TRANSFER_BYTES = 0x7ffff000;

export interface Span {
  address: number;
  length: number;
}

export function loadPointer(bytes: Buffer, offset: number): number {
  return bytes.readUInt32LE(offset) + bytes.readInt32LE(offset + 4) * 2 ** 32;
}

export function oneSpan(address: number, length: number): Span[] {
  return length < 0 ? fail(EINVAL) : [{ address, length }];
}

/** Reads an array of `struct iovec`. */
export function loadSpans(call: Call, address: number, count: number): Span[] {
  if (count < 0 || count > IOV_MAX) fail(EINVAL);
  const vector = call.load(address, count * 16);
  const spans: Span[] = [];
  for (let at = 0; at < vector.length; at += 16) {
    spans.push(oneSpan(loadPointer(vector, at), loadPointer(vector, at + 8))[0]!);
  }
  return spans;
}

class Cursor {
  /** Bytes not yet taken or filled. */
  remaining = 0;
  private index = 0;
  private offset = 0;

  constructor(
    protected readonly call: Call,
    private readonly spans: Span[],
    skipBytes = 0,
  ) {
    for (const span of spans) this.remaining = Math.min(this.remaining + span.length, LARGEST_TRANSFER_BYTES);
    for (let left = skipBytes; left > 0;) left -= this.advance(left).length;
  }

  protected advance(limitBytes: number): Span {
    while (this.offset === this.spans[this.index]!.length) [this.index, this.offset] = [this.index + 1, 0];
    const { address, length } = this.spans[this.index]!;
    const part = { address: address + this.offset, length: Math.min(limitBytes, length - this.offset) };
    this.offset += part.length;
    this.remaining -= part.length;
    return part;
  }
}

/** What a guest is writing. */
export class Payload extends Cursor {
  /** A copy of the next bytes, which the caller may keep. They enter the digest here. */
  take(countBytes: number): Buffer {
    const bytes = Buffer.allocUnsafe(countBytes);
    for (let filled = 0; filled < countBytes;) {
      const { address, length } = this.advance(countBytes - filled);
      bytes.set(this.call.load(address, length), filled);
      filled += length;
    }
    digestBytes(this.call.world.digest, bytes);
    return bytes;
  }
}

/** Where a guest is reading to. */
export class Target extends Cursor {
  /** Stores as much as fits, and returns how much that was. */
  put(bytes: Uint8Array): number {
    const countBytes = Math.min(bytes.length, this.remaining);
    for (let stored = 0; stored < countBytes;) {
      const { address, length } = this.advance(countBytes - stored);
      this.call.store(address, length === bytes.length ? bytes : bytes.subarray(stored, stored + length));
      stored += length;
    }
    return countBytes;
  }
}

/** For a call that would block: EAGAIN if it must not or has timed out, else a wait on the description. */
export function waitOn(call: Call, description: Description, direction: 'read' | 'write', dontWait = false): number {
  const partial = call.progress > 0 ? call.progress : undefined;
  if (dontWait || description.flags & O_NONBLOCK) return partial ?? -EAGAIN;
  const timeoutNs = operationsOf(description).timeoutNs?.(description, direction);
  const deadlineNs = timeoutNs === undefined ? undefined : after(call.startedNs, timeoutNs);
  if (deadlineNs !== undefined && call.nowNs >= deadlineNs) return partial ?? -EAGAIN;
  return call.block({
    on: [description.waitable],
    what: direction === 'read' ? 'data' : 'room to write',
    subjects: [description],
    deadlineNs,
    interrupted: partial ?? (deadlineNs === undefined ? undefined : -EINTR),
  });
}

export interface TransferFlags {
  dontWait?: boolean;
  /** MSG_WAITALL. */
  waitAll?: boolean;
  /** MSG_NOSIGNAL. */
  noSignal?: boolean;
}

export function readInto(
  call: Call,
  description: Description,
  spans: Span[],
  attempt: (target: Target) => number,
  flags: TransferFlags = {},
): number {
  const target = new Target(call, spans, call.progress);
  for (;;) {
    const result = attempt(target);
    if (result === BLOCKED) return result;
    if (result === -EAGAIN) return waitOn(call, description, 'read', flags.dontWait);
    if (result <= 0) return call.progress || result;
    call.progress += result;
    if (!flags.waitAll || target.remaining === 0) return call.progress;
  }
}

export function writeFrom(
  call: Call,
  description: Description,
  spans: Span[],
  attempt: (payload: Payload) => number,
  flags: TransferFlags = {},
): number {
  const payload = new Payload(call, spans, call.progress);
  const result = attempt(payload);
  if (result === BLOCKED) return result;
  if (result === -EPIPE && !flags.noSignal) raise(call, SIGPIPE);
  if (result < 0 && result !== -EAGAIN) return call.progress || result;
  if (result >= 0) call.progress += result;
  // A short write to something that is always ready, such as a full disk, is final.
  const finished = result >= 0 && (payload.remaining === 0 || !operationsOf(description).poll);
  return finished ? call.progress : waitOn(call, description, 'write', flags.dontWait);
}
