import { assert } from '../base/assert.ts';
import { PAGE_BYTES } from '../base/pages.ts';
import { COMMAND_KINDS as KINDS, COMMANDS, FRAMES } from './frames.ts';
import { ANSWER_OFFSET, AREA_BYTES, REPLY_OFFSET } from './layout.ts';
import { RequestReader } from './request.ts';
import { WORD_BYTES, Words, wordsFor } from './words.ts';

const FIRST_WORD = REPLY_OFFSET / WORD_BYTES;
const ANSWER_WORD = ANSWER_OFFSET / WORD_BYTES;
/** The most that one store or fetch moves. */
export const PIECE_BYTES = AREA_BYTES / 2;
// Room stays free for hints, which must not be flushed apart from the `run` that they belong to.
export const HINT_ROOM_BYTES = AREA_BYTES / 4;
/** For the fixed part of the commands that are added without a look at the room. */
const SPARE_WORDS = 4096;
const END_WORD = FIRST_WORD + AREA_BYTES / WORD_BYTES;
const FULL_WORD = END_WORD - HINT_ROOM_BYTES / WORD_BYTES - SPARE_WORDS;

export interface Transport {
  memory: ArrayBuffer;
  send(lengthBytes: number): void;
  /** Blocks until the shim has answered. */
  awaitAnswer(): void;
}

export interface MapRequest {
  address: number;
  sizeBytes: number;
  protection: number;
  flags: number;
  /** Absent for anonymous memory. */
  file?: { hostPath: string; offset: number; writable: boolean };
}

/** What a socket's next `sendmsg` and `recvmsg` calls will do. A name is the first word of a `sockaddr_in`. */
export interface DatagramForecast {
  destinations: bigint[];
  waiting: { name: bigint; bytes: Uint8Array }[];
  unseenForNs: bigint;
}

export interface Grant {
  nowNs: bigint;
  horizonNs: bigint;
  alone: boolean;
  postBudget: number;
  clockCountdown: number;
  callCostNs: number;
  measures: boolean;
}

export interface SignalDelivery {
  handler: number;
  flags: number;
  restorer: number;
  savedMask: bigint;
}

/** The broker's end of the wire to one shim. Commands pile up until the guest next runs, or memory is fetched. */
export class Wire {
  readonly request: RequestReader;
  private readonly words: Words;
  private end = FIRST_WORD;

  constructor(
    private readonly transport: Transport,
    readonly echoesReads = false,
  ) {
    this.words = new Words(transport.memory);
    this.request = new RequestReader(this.words);
  }

  private append(kind: number, frameWords: number, lengthBytes = 0): number {
    const at = this.end;
    assert(at + frameWords + wordsFor(lengthBytes) <= END_WORD, 'a reply fits the mailbox');
    this.words.set(at, kind);
    this.words.set(at + 1, lengthBytes);
    this.end += frameWords + wordsFor(lengthBytes);
    return at;
  }

  private add(kind: number, frameWords: number, lengthBytes = 0): number {
    if (this.end + wordsFor(lengthBytes) > FULL_WORD) this.fetch(0, 0);
    return this.append(kind, frameWords, lengthBytes);
  }

  private send(): void {
    const lengthBytes = (this.end - FIRST_WORD) * WORD_BYTES;
    this.end = FIRST_WORD;
    this.transport.send(lengthBytes);
  }

  private ask(afterSending?: () => void): number {
    this.send();
    afterSending?.();
    this.transport.awaitAnswer();
    return this.words.get(ANSWER_WORD);
  }

  private addStore(address: number, lengthBytes: number): number {
    const at = this.add(KINDS.store, COMMANDS.store.words, lengthBytes);
    this.words.set(at + COMMANDS.store.address, address);
    return (at + COMMANDS.store.words) * WORD_BYTES;
  }

  store(address: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; done += PIECE_BYTES) {
      const piece = bytes.length <= PIECE_BYTES ? bytes : bytes.subarray(done, done + PIECE_BYTES);
      this.words.bytes.set(piece, this.addStore(address + done, piece.length));
    }
  }

  reserve(address: number, lengthBytes: number): Buffer {
    assert(lengthBytes <= PIECE_BYTES, 'a reservation is one piece');
    const start = this.addStore(address, lengthBytes);
    for (let half = start >> 2; half < this.end * 2; half++) this.words.halves[half] = 0;
    return this.words.view(start, lengthBytes);
  }

  /** Valid until the next fetch. Undefined if the memory cannot be read. */
  fetch(address: number, sizeBytes: number): Buffer | undefined {
    assert(sizeBytes <= PIECE_BYTES + PAGE_BYTES, 'a fetch is one piece, up to the end of its page');
    const at = this.append(KINDS.fetch, COMMANDS.fetch.words);
    this.words.set(at + COMMANDS.fetch.address, address);
    this.words.set(at + COMMANDS.fetch.sizeBytes, sizeBytes);
    const start = ANSWER_OFFSET + FRAMES.answer.words * WORD_BYTES;
    return this.ask() === 0 ? this.words.view(start, sizeBytes) : undefined;
  }

  /** Returns the child's pid on the host, or a negated errno. */
  fork(tid: number, childPid: number, passChannel: () => void): number {
    const at = this.append(KINDS.fork, COMMANDS.fork.words);
    this.words.set(at + COMMANDS.fork.tid, tid);
    this.words.set(at + COMMANDS.fork.childPid, childPid);
    return this.ask(passChannel);
  }

  complete(tid: number, result: number, notBeforeNs: bigint): void {
    const at = this.add(KINDS.complete, COMMANDS.complete.words);
    this.words.set(at + COMMANDS.complete.tid, tid);
    this.words.set(at + COMMANDS.complete.result, result);
    this.words.big[at + COMMANDS.complete.notBeforeNs] = notBeforeNs;
  }

  signal(tid: number, delivery: SignalDelivery, info: Uint8Array): void {
    const { signal } = COMMANDS;
    const at = this.add(KINDS.signal, signal.words, info.length);
    this.words.set(at + signal.tid, tid);
    for (const field of ['handler', 'flags', 'restorer'] as const) this.words.set(at + signal[field], delivery[field]);
    this.words.big[at + signal.savedMask] = delivery.savedMask;
    this.words.bytes.set(info, (at + signal.words) * WORD_BYTES);
  }

  endThread(tid: number): void {
    this.words.set(this.add(KINDS.endThread, COMMANDS.endThread.words) + COMMANDS.endThread.tid, tid);
  }

  /** The host path has one character for each byte. */
  map(request: MapRequest, replaces = false): void {
    const { map } = COMMANDS;
    const path = request.file ? `${request.file.hostPath}\0` : '';
    const at = this.add(KINDS.map, map.words, path.length);
    for (const field of ['address', 'sizeBytes', 'protection', 'flags'] as const) {
      this.words.set(at + map[field], request[field]);
    }
    this.words.set(at + map.offset, request.file?.offset ?? 0);
    this.words.set(at + map.writable, Number(request.file?.writable ?? false));
    this.words.set(at + map.replaces, Number(replaces));
    this.words.bytes.write(path, (at + map.words) * WORD_BYTES, 'latin1');
  }

  unmap(address: number, sizeBytes: number): void {
    const at = this.add(KINDS.unmap, COMMANDS.unmap.words);
    this.words.set(at + COMMANDS.unmap.address, address);
    this.words.set(at + COMMANDS.unmap.sizeBytes, sizeBytes);
  }

  stall(tid: number, calls: number): void {
    const at = this.add(KINDS.stall, COMMANDS.stall.words);
    this.words.set(at + COMMANDS.stall.tid, tid);
    this.words.set(at + COMMANDS.stall.calls, calls);
  }

  start(pid: number, entry: number, stack: number, helperCount: number): void {
    const at = this.add(KINDS.start, COMMANDS.start.words);
    this.words.set(at + COMMANDS.start.helperCount, helperCount);
    this.words.set(at + COMMANDS.start.pid, pid);
    this.words.set(at + COMMANDS.start.entry, entry);
    this.words.set(at + COMMANDS.start.stack, stack);
  }

  keys(entropyKey: bigint, threadKey: bigint): void {
    const at = this.add(KINDS.keys, COMMANDS.keys.words);
    this.words.big[at + COMMANDS.keys.entropyKey] = entropyKey;
    this.words.big[at + COMMANDS.keys.threadKey] = threadKey;
  }

  clock(clock: Record<'bootNs' | 'baseNs' | 'wallBaseNs' | 'driftPartsPerMillion', bigint>): void {
    const at = this.add(KINDS.clock, COMMANDS.clock.words);
    for (const field of ['bootNs', 'baseNs', 'wallBaseNs', 'driftPartsPerMillion'] as const) {
      this.words.big[at + COMMANDS.clock[field]] = clock[field];
    }
  }

  hint(
    fd: number,
    readable: readonly Uint8Array[],
    readableBytes: number,
    creditBytes: number,
    unseenForNs: bigint,
    isIdle: boolean,
  ) {
    const { hint } = COMMANDS;
    const at = this.append(KINDS.hint, hint.words, readableBytes);
    this.words.set(at + hint.fd, fd);
    this.words.set(at + hint.creditBytes, creditBytes);
    this.words.set(at + hint.isIdle, Number(isIdle));
    this.words.big[at + hint.unseenForNs] = unseenForNs;
    let offset = (at + hint.words) * WORD_BYTES;
    for (const chunk of readable) {
      this.words.bytes.set(chunk, offset);
      offset += chunk.length;
    }
    assert(offset === (at + hint.words) * WORD_BYTES + readableBytes, 'a hint is as long as it says');
  }

  datagrams(fd: number, { destinations, waiting, unseenForNs }: DatagramForecast): void {
    const { datagrams } = COMMANDS;
    const { words } = this;
    const at = this.append(KINDS.datagrams, datagrams.words);
    words.set(at + datagrams.fd, fd);
    words.set(at + datagrams.destinationCount, destinations.length);
    words.big[at + datagrams.unseenForNs] = unseenForNs;
    for (const name of destinations) words.big[this.end++] = name;
    for (const { name, bytes } of waiting) {
      words.big[this.end + FRAMES.datagram.name] = name;
      words.set(this.end + FRAMES.datagram.lengthBytes, bytes.length);
      this.end += FRAMES.datagram.words;
      words.bytes.set(bytes, this.end * WORD_BYTES);
      this.end += wordsFor(bytes.length);
    }
    words.set(at + datagrams.lengthBytes, (this.end - at - datagrams.words) * WORD_BYTES);
  }

  quiet(fd: number): void {
    this.words.set(this.append(KINDS.quiet, COMMANDS.quiet.words) + COMMANDS.quiet.fd, fd);
  }

  run({ nowNs, horizonNs, alone, postBudget, clockCountdown, callCostNs, measures }: Grant): void {
    const { run } = COMMANDS;
    const at = this.append(KINDS.run, run.words);
    this.words.big[at + run.nowNs] = nowNs;
    this.words.big[at + run.horizonNs] = horizonNs;
    this.words.set(at + run.alone, Number(alone));
    this.words.set(at + run.postBudget, postBudget);
    this.words.set(at + run.clockCountdown, clockCountdown);
    this.words.set(at + run.callCostNs, callCostNs);
    this.words.set(at + run.measures, Number(measures));
    this.words.set(at + run.echoesReads, Number(this.echoesReads));
    this.send();
  }
}
