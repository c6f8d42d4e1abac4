import { assert } from '../../base/assert.ts';
import { NO_BYTES } from '../../base/bytes.ts';
import { EFAULT, ENAMETOOLONG } from '../../base/errno.ts';
import { PAGE_BYTES, roundUpToPage } from '../../base/pages.ts';
import { PIECE_BYTES, type Wire } from '../../wire/wire.ts';
import { joinHalves } from '../../wire/words.ts';
import type { Kernel, World } from '../../world.ts';
import { BLOCKED, type Call, fail, type Wait } from '../call.ts';
import type { Outside } from '../outside.ts';
import type { Process, Thread } from '../process/process.ts';
import { findPending, hasPending } from '../signals/deliver.ts';
import { dispositionOf } from '../signals/send.ts';

const STRING_LIMIT_BYTES = 64 * PAGE_BYTES;
/** Takes the few fields that a posted call fills in. */
const DISCARDED = Buffer.alloc(256);

/** Handlers never nest, so one object serves every call. */
export class Attempt implements Call {
  world!: World;
  outside!: Outside;
  process!: Process;
  thread!: Thread;
  number = 0;
  nowNs = 0n;
  startedNs = 0n;
  retried = false;
  progress = 0;
  argumentHalves: number[] = [];
  wire!: Wire;
  /** Whether the wire's request is this call's, with the memory that the shim sent along. */
  inRequest = false;
  /** The guest has moved on from a posted call, so nothing may be stored. */
  posted = false;
  wait: Wait | undefined;
  delayNs = 0n;
  private fetchedAddress = 0;
  private fetched: Buffer = NO_BYTES;

  begin({ world, outside }: Kernel, thread: Thread, wire: Wire, number: number): void {
    this.world = world;
    this.outside = outside;
    this.thread = thread;
    this.process = thread.process;
    this.wire = wire;
    this.number = number;
    this.nowNs = this.startedNs = world.timeline.nowNs;
    this.retried = this.inRequest = this.posted = false;
    this.progress = 0;
    this.wait = undefined;
    this.delayNs = 0n;
    this.fetched = NO_BYTES;
  }

  get signalled(): boolean {
    const info = hasPending(this.thread) ? findPending(this.thread, ~this.thread.signalMask) : undefined;
    return info !== undefined && dispositionOf(this.process, info.signal) === 'handle';
  }

  int(index: number): number {
    return this.argumentHalves[index * 2]!;
  }

  long(index: number): number {
    return joinHalves(this.argumentHalves[index * 2]!, this.argumentHalves[index * 2 + 1]!);
  }

  bigLong(index: number): bigint {
    return BigInt(this.int(index) >>> 0) + (BigInt(this.argumentHalves[index * 2 + 1]!) << 32n);
  }

  /** Between `leastBytes` and `limitBytes`. A fetch goes on to the end of the page, where the next load often is. */
  private loadSome(address: number, leastBytes: number, limitBytes: number): Buffer {
    const sent = this.inRequest ? this.wire.request.sentFrom(address, leastBytes, limitBytes) : undefined;
    if (sent) return sent;
    if (address < this.fetchedAddress || address + leastBytes > this.fetchedAddress + this.fetched.length) {
      if (!(address > 0 && address < 2 ** 47)) fail(EFAULT);
      const sizeBytes = roundUpToPage(address + leastBytes) - address;
      this.fetched = NO_BYTES;
      this.fetched = this.wire.fetch(address, sizeBytes) ?? fail(EFAULT);
      this.fetchedAddress = address;
    }
    return this.fetched.subarray(address - this.fetchedAddress, address - this.fetchedAddress + limitBytes);
  }

  load(address: number, lengthBytes: number): Buffer {
    if (lengthBytes === 0) return NO_BYTES;
    if (lengthBytes <= PIECE_BYTES) return this.loadSome(address, lengthBytes, lengthBytes);
    const pieces: Buffer[] = [];
    for (let done = 0; done < lengthBytes; done += PIECE_BYTES) {
      pieces.push(Buffer.from(this.load(address + done, Math.min(PIECE_BYTES, lengthBytes - done))));
    }
    return Buffer.concat(pieces);
  }

  loadString(address: number): string {
    for (let string = ''; string.length < STRING_LIMIT_BYTES;) {
      const bytes = this.loadSome(address + string.length, 1, PAGE_BYTES);
      const end = bytes.indexOf(0);
      string += bytes.toString('latin1', 0, end < 0 ? bytes.length : end);
      if (end >= 0) return string;
    }
    return fail(ENAMETOOLONG);
  }

  store(address: number, bytes: Uint8Array): void {
    this.fetched = NO_BYTES;
    if (!this.posted) this.wire.store(address, bytes);
  }

  deliver(address: number, bytes: Uint8Array): void {
    if (!this.posted || !this.wire.echoesReads) return this.store(address, bytes);
    const echo = this.wire.request.sentFrom(address, bytes.length, bytes.length);
    assert(echo?.equals(bytes) === true, 'a hint delivers the bytes that its call reads');
  }

  reserve(address: number, lengthBytes: number): Buffer {
    this.fetched = NO_BYTES;
    return this.posted ? DISCARDED : this.wire.reserve(address, lengthBytes);
  }

  block(wait: Wait): number {
    this.wait = wait;
    return BLOCKED;
  }

  takeTime(delayNs: bigint): void {
    this.delayNs += delayNs;
  }
}
