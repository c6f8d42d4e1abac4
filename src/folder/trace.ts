// The event trace: the digest's records, a block to a slot. A long run keeps its start, and its end in a ring.
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { BLOCK_RECORDS, decodeRecord, RECORD_BYTES, type TraceRecord } from '../timeline/digest.ts';

const HEAD_SLOTS = 384;
const RING_SLOTS = 128;
/** A slot starts with its block's number and its length in bytes. */
const HEADER_BYTES = 8;
const SLOT_BYTES = HEADER_BYTES + BLOCK_RECORDS * RECORD_BYTES;

export const slotOf = (number: number) =>
  number < HEAD_SLOTS ? number : HEAD_SLOTS + ((number - HEAD_SLOTS) % RING_SLOTS);

export class TraceWriter {
  private readonly fd: number;
  private blocks = 0;

  constructor(path: string) {
    this.fd = openSync(path, 'w', 0o600);
  }

  add(block: Uint8Array, number = this.blocks): void {
    this.blocks = Math.max(this.blocks, number + 1);
    const bytes = Buffer.concat([new Uint8Array(Uint32Array.of(number, block.length).buffer), block]);
    writeSync(this.fd, bytes, 0, bytes.length, slotOf(number) * SLOT_BYTES);
  }

  close(): void {
    closeSync(this.fd);
  }
}

/** In order. `index` counts from the start of the run, so a jump in it shows what the trace left out. */
export function* readTrace(path: string): Generator<TraceRecord & { index: number }> {
  const fd = openSync(path, 'r');
  const bytes = Buffer.alloc(SLOT_BYTES);
  try {
    const slots = Array.from({ length: Math.ceil(fstatSync(fd).size / SLOT_BYTES) }, (_, slot) => {
      readSync(fd, bytes, 0, HEADER_BYTES, slot * SLOT_BYTES);
      return { slot, number: bytes.readUInt32LE(0) };
    });
    for (const { slot, number } of slots.sort((a, b) => a.number - b.number)) {
      const readBytes = readSync(fd, bytes, 0, SLOT_BYTES, slot * SLOT_BYTES) - HEADER_BYTES;
      const count = Math.floor(Math.min(readBytes, bytes.readUInt32LE(4)) / RECORD_BYTES);
      for (let at = 0; at < count; at++) {
        yield { ...decodeRecord(bytes, HEADER_BYTES + at * RECORD_BYTES), index: number * BLOCK_RECORDS + at };
      }
    }
  } finally {
    closeSync(fd);
  }
}
