// Every event becomes one fixed-size record. The records are hashed a block at a time into a chain, and are also the
// trace. The hash is XXH64, which in this library is six times faster than its XXH3.
import { xxh64 } from '@node-rs/xxhash';

export const RECORD_BYTES = 32;
export const BLOCK_RECORDS = 2048;

/** A record's kind is a syscall number, or one of these. */
export const RECORD_KINDS = { start: 2000, exit: 2001, signal: 2002, fault: 2003, heal: 2004, input: 2005 };

export interface Digest {
  chain: bigint;
  /** The hash of the bytes that belong to the next record. */
  payload: bigint;
  words: Int32Array;
  longs: BigUint64Array;
  count: number;
  lastNs: bigint;
  /** Whether full blocks are kept in `finished` for the trace. */
  traced: boolean;
  finished: Uint8Array[];
}

export function createDigest(): Digest {
  const block = new ArrayBuffer(BLOCK_RECORDS * RECORD_BYTES);
  const words = new Int32Array(block);
  const longs = new BigUint64Array(block);
  return { chain: 0n, payload: 0n, words, longs, count: 0, lastNs: 0n, traced: false, finished: [] };
}

export function digestBytes(digest: Digest, bytes: Uint8Array): void {
  digest.payload = xxh64(bytes, digest.payload);
}

export function record(digest: Digest, atNs: bigint, node: number, tid: number, kind: number, arg = 0, result = 0) {
  const slot = digest.count++ % BLOCK_RECORDS;
  const { words, longs } = digest;
  longs[slot * 4] = digest.lastNs = atNs;
  longs[slot * 4 + 1] = digest.payload;
  words[slot * 8 + 4] = (node << 16) | kind;
  words[slot * 8 + 5] = tid;
  words[slot * 8 + 6] = arg;
  words[slot * 8 + 7] = result;
  digest.payload = 0n;
  if (slot < BLOCK_RECORDS - 1) return;
  const block = new Uint8Array(words.buffer);
  digest.chain = xxh64(block, digest.chain);
  if (digest.traced) digest.finished.push(block.slice());
}

export function unfinishedBlock(digest: Digest): Uint8Array {
  return new Uint8Array(digest.words.buffer, 0, (digest.count % BLOCK_RECORDS) * RECORD_BYTES);
}

export function digestText(digest: Digest): string {
  return xxh64(unfinishedBlock(digest), digest.chain).toString(16).padStart(16, '0');
}

export interface TraceRecord {
  atNs: bigint;
  payload: bigint;
  node: number;
  kind: number;
  tid: number;
  arg: number;
  result: number;
}

export function decodeRecord(bytes: Buffer, offset: number): TraceRecord {
  return {
    atNs: bytes.readBigUInt64LE(offset),
    payload: bytes.readBigUInt64LE(offset + 8),
    kind: bytes.readUInt16LE(offset + 16),
    node: bytes.readInt16LE(offset + 18),
    tid: bytes.readInt32LE(offset + 20),
    arg: bytes.readInt32LE(offset + 24),
    result: bytes.readInt32LE(offset + 28),
  };
}
