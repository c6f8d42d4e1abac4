import { WeftError } from '../base/errors.ts';
import { FRAMES } from './frames.ts';
import { REQUEST_OFFSET } from './layout.ts';
import { WORD_BYTES, type Words, wordsFor } from './words.ts';

const { request, call, region } = FRAMES;
const HEADER = REQUEST_OFFSET / WORD_BYTES;

export function corruptMailbox(): never {
  throw new WeftError("a guest wrote over its mailbox, the shim's memory for talking to the broker");
}

/** Walks a guest's request in place, one call at a time. */
export class RequestReader {
  private endWord = 0;
  private callWord = 0;
  private nextWord = 0;
  callsLeft = 0;

  constructor(private readonly words: Words) {}

  open(lengthBytes: number): void {
    this.nextWord = HEADER + request.words;
    this.endWord = HEADER + (lengthBytes >>> 3);
    this.callsLeft = this.words.get(HEADER + request.callCount);
    if (this.nextWord > this.endWord || this.callsLeft < 0) corruptMailbox();
  }

  get reason(): number {
    return this.words.get(HEADER + request.reason);
  }

  get clockTicks(): number {
    return this.words.get(HEADER + request.clockTicks);
  }

  get nowNs(): bigint {
    return this.words.big[HEADER + request.nowNs]!;
  }

  get cpuNs(): bigint {
    return this.words.big[HEADER + request.cpuNs]!;
  }

  get idleUntilNs(): bigint {
    return this.words.big[HEADER + request.idleUntilNs]!;
  }

  nextCall(): void {
    this.callsLeft--;
    this.callWord = this.nextWord;
    this.nextWord += call.words;
    for (let left = this.words.get(this.callWord + call.regionCount); left > 0; left--) {
      const lengthBytes = this.words.get(this.nextWord + region.lengthBytes);
      if (!(lengthBytes > 0 && lengthBytes <= (this.endWord - this.nextWord) * WORD_BYTES)) corruptMailbox();
      this.nextWord += region.words + wordsFor(lengthBytes);
    }
    if (this.nextWord > this.endWord) corruptMailbox();
  }

  get tid(): number {
    return this.words.get(this.callWord + call.tid);
  }

  get number(): number {
    return this.words.get(this.callWord + call.number);
  }

  get assumed(): number {
    return this.words.get(this.callWord + call.assumed);
  }

  get callNs(): bigint {
    return this.words.big[this.callWord + call.nowNs]!;
  }

  /** The six arguments, each as its low and high half. */
  argumentHalves(): number[] {
    const first = (this.callWord + call.arg0) * 2;
    const halves = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for (let half = 0; half < 12; half++) halves[half] = this.words.halves[first + half]!;
    return halves;
  }

  /** What the shim sent along of the guest's memory from this address on, if it is at least that long. */
  sentFrom(address: number, leastBytes: number, limitBytes: number): Buffer | undefined {
    for (let word = this.callWord + call.words; word < this.nextWord;) {
      const skipBytes = address - this.words.get(word + region.address);
      const lengthBytes = this.words.get(word + region.lengthBytes);
      word += region.words;
      if (skipBytes >= 0 && skipBytes + leastBytes <= lengthBytes) {
        const start = word * WORD_BYTES + skipBytes;
        return this.words.view(start, Math.min(limitBytes, lengthBytes - skipBytes));
      }
      word += wordsFor(lengthBytes);
    }
    return undefined;
  }
}
