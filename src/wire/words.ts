export const WORD_BYTES = 8;

export function wordsFor(lengthBytes: number): number {
  return (lengthBytes + WORD_BYTES - 1) >> 3;
}

/** A mailbox as 64-bit words. Only times need `bigint`, so the rest avoid its cost. */
export class Words {
  readonly bytes: Buffer;
  readonly halves: Int32Array;
  readonly big: BigInt64Array;

  constructor(memory: ArrayBuffer) {
    this.bytes = Buffer.from(memory);
    this.halves = new Int32Array(memory);
    this.big = new BigInt64Array(memory);
  }

  get(word: number): number {
    return (this.halves[word * 2]! >>> 0) + this.halves[word * 2 + 1]! * 2 ** 32;
  }

  set(word: number, value: number): void {
    this.halves[word * 2] = value;
    this.halves[word * 2 + 1] = Math.floor(value / 2 ** 32);
  }
}
