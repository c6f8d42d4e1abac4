import { assert, present } from './assert.ts';

/** A queue of bytes that keeps the chunks it is given, so they must not change afterwards. */
export interface ByteQueue {
  chunks: Uint8Array[];
  sizeBytes: number;
}

export function createByteQueue(): ByteQueue {
  return { chunks: [], sizeBytes: 0 };
}

export function pushBytes(queue: ByteQueue, bytes: Uint8Array): void {
  if (bytes.length === 0) return;
  queue.chunks.push(bytes);
  queue.sizeBytes += bytes.length;
}

/** Shows the first bytes to `visit`, chunk by chunk, and returns how many there were. */
export function peekBytes(queue: ByteQueue, limitBytes: number, visit: (bytes: Uint8Array) => void): number {
  let seen = 0;
  for (const chunk of queue.chunks) {
    if (seen === limitBytes) break;
    const part = chunk.length > limitBytes - seen ? chunk.subarray(0, limitBytes - seen) : chunk;
    visit(part);
    seen += part.length;
  }
  return seen;
}

export function dropBytes(queue: ByteQueue, countBytes: number): void {
  assert(countBytes >= 0 && countBytes <= queue.sizeBytes, 'a queue drops only what it holds');
  queue.sizeBytes -= countBytes;
  for (let left = countBytes; left > 0;) {
    const chunk = present(queue.chunks[0], 'a chunk');
    if (chunk.length > left) queue.chunks[0] = chunk.subarray(left);
    else queue.chunks.shift();
    left -= chunk.length;
  }
}
