// A guest's buffers, as the source of a write or the target of a read.
import { present } from '../../base/assert.ts';
import { EINVAL } from '../../base/errno.ts';
import { digestBytes } from '../../timeline/digest.ts';
import { type Call, fail } from '../call.ts';
import { readLong } from '../integers.ts';

const IOV_MAX = 1024;
const IOVEC_BYTES = 16;
const LARGEST_TRANSFER_BYTES = 0x7ffff000;

export interface Span {
  address: number;
  length: number;
}

function spanOf(address: number, length: number): Span {
  return length < 0 ? fail(EINVAL) : { address, length };
}

/** Reads an array of `struct iovec`. */
export function loadSpans(call: Call, address: number, count: number): Span[] {
  if (count < 0 || count > IOV_MAX) fail(EINVAL);
  const vector = call.load(address, count * IOVEC_BYTES);
  const spans: Span[] = [];
  for (let at = 0; at < vector.length; at += IOVEC_BYTES) {
    spans.push(spanOf(readLong(vector, at), readLong(vector, at + 8)));
  }
  return spans;
}

/** The calls that move bytes take them, or their vector, right after the descriptor. */
export const bufferArgument = (call: Call) => [spanOf(call.long(1), call.long(2))];
export const vectorArgument = (call: Call) => loadSpans(call, call.long(1), call.int(2));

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
    for (; this.offset === this.spans[this.index]?.length; this.offset = 0) this.index++;
    const { address, length } = present(this.spans[this.index], 'room in a buffer');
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
      this.call.deliver(address, length === bytes.length ? bytes : bytes.subarray(stored, stored + length));
      stored += length;
    }
    return countBytes;
  }
}
