import type { Life } from '../world.ts';

const TAIL_BYTES = 8192;

export function addToTail(node: Life, bytes: Uint8Array): void {
  const kept = Uint8Array.prototype.slice.call(bytes, -TAIL_BYTES);
  node.tailBytes += kept.length;
  node.tail.push(kept);
  if (node.tailBytes < 2 * TAIL_BYTES) return;
  node.tail = [new Uint8Array(Buffer.concat(node.tail).subarray(-TAIL_BYTES))];
  node.tailBytes = TAIL_BYTES;
}

export function tailLines(node: Life, mostBytes = Infinity): string[] {
  const bytes = Buffer.concat(node.tail);
  const text = bytes.toString('utf8', Math.max(0, bytes.length - mostBytes)).trimEnd();
  return text === '' ? [] : text.split(/\r?\n/);
}
