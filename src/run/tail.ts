import type { GuestNode, Life } from '../world.ts';

const TAIL_BYTES = 8192;
/** A test runner names a failed test long before it ends. */
export const WORKLOAD_TAIL_BYTES = 2 << 20;

export function addToTail({ life, spec }: GuestNode, bytes: Uint8Array): void {
  const keptBytes = spec.workload ? WORKLOAD_TAIL_BYTES : TAIL_BYTES;
  const kept = Uint8Array.prototype.slice.call(bytes, -keptBytes);
  life.tailBytes += kept.length;
  life.tail.push(kept);
  if (life.tailBytes < 2 * keptBytes) return;
  life.tail = [new Uint8Array(Buffer.concat(life.tail).subarray(-keptBytes))];
  life.tailBytes = keptBytes;
}

export function tailLines(node: Life, mostBytes = TAIL_BYTES): string[] {
  const bytes = Buffer.concat(node.tail);
  const text = bytes.toString('utf8', Math.max(0, bytes.length - mostBytes)).trimEnd();
  return text === '' ? [] : text.split(/\r?\n/);
}
