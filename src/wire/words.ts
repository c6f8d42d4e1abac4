export const WORD_BYTES = 8;

export function wordsFor(lengthBytes: number): number {
  return (lengthBytes + WORD_BYTES - 1) >> 3;
}

/** Most values are small, and staying an integer keeps V8 from boxing them. */
export function joinHalves(low: number, high: number): number {
  return high === low >> 31 ? low : (low >>> 0) + high * 2 ** 32;
}

/** A mailbox as 64-bit words. Only times need `bigint`, so the rest avoid its cost. */
export class Words {
  readonly bytes: Buffer;
  readonly halves: Int32Array;
  readonly big: BigInt64Array;

  constructor(private readonly memory: ArrayBuffer) {
    this.bytes = Buffer.from(memory);
    this.halves = new Int32Array(memory);
    this.big = new BigInt64Array(memory);
  }

  /** `subarray` would first ask V8's runtime which memory it is a view of. */
  view(offset: number, lengthBytes: number): Buffer {
    return Buffer.from(this.memory, offset, lengthBytes);
  }

  get(word: number): number {
    return joinHalves(this.halves[word * 2]!, this.halves[word * 2 + 1]!);
  }

  set(word: number, value: number): void {
    this.halves[word * 2] = value;
    this.halves[word * 2 + 1] = Math.floor(value / 2 ** 32);
  }
}
