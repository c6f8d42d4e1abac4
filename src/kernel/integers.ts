// C integers in a guest's structures. A `long` is a number here, and so exact up to 2^53.
import { joinHalves } from '../wire/words.ts';

export function readLong(bytes: Buffer, offset: number): number {
  return joinHalves(bytes.readInt32LE(offset), bytes.readInt32LE(offset + 4));
}

export function writeLong(bytes: Buffer, offset: number, value: number): void {
  bytes.writeUInt32LE(value >>> 0, offset);
  bytes.writeInt32LE(Math.floor(value / 2 ** 32), offset + 4);
}

export function int32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32LE(value | 0);
  return bytes;
}
