import { readFileSync } from 'node:fs';
import { WeftError } from '../base/errors.ts';
import { killingSignal } from '../kernel/process/wait-status.ts';
import { FRAMES } from '../wire/frames.ts';
import { ANSWER_OFFSET, AREA_BYTES, REPLY_OFFSET, REQUEST_OFFSET } from '../wire/layout.ts';
import { corruptMailbox } from '../wire/request.ts';
import { type Transport, Wire } from '../wire/wire.ts';
import { wordsFor } from '../wire/words.ts';
import { addon, type Channel } from './addon.ts';
import { type QuietReport, SpinFinder, type SpinOrder, type Step } from './spins.ts';

const PATIENCE_MS = 50;
/** A guest that has spun once is likely to again, as Go does in each collection. */
const SPINNERS_PATIENCE_MS = 2;
const NS_PER_TICK = 1e7;
const ANSWER_LIMIT_MS = 120_000;
/** For tests: the broker compares each byte that a hint delivered with what the call itself reads. */
const CHECKS_HINTS = process.env.WEFT_CHECK_HINTS === '1';

/** A shim on the host, and the broker's end of its channel. */
export class GuestProcess implements Transport {
  readonly channel: Channel;
  readonly memory: ArrayBuffer;
  readonly wire: Wire;
  /** 0 until it is started, and again once it is reaped, since the host may then give the pid to another. */
  hostPid = 0;
  readonly spins = new SpinFinder();
  /** Where in the mailbox the latest message is, and its length in bytes. */
  private readonly envelope: Uint32Array;

  constructor(sharedMemory: boolean) {
    this.channel = new (addon().Channel)(sharedMemory);
    this.memory = this.channel.memory;
    this.envelope = new Uint32Array(this.memory, 0, 2);
    this.wire = new Wire(this, CHECKS_HINTS);
  }

  send(lengthBytes: number): void {
    this.channel.send(lengthBytes);
  }

  private receive(): boolean {
    if (this.channel.receive(this.spins.hasFoundOne ? SPINNERS_PATIENCE_MS : PATIENCE_MS)) {
      return this.envelope[1]! <= AREA_BYTES || corruptMailbox();
    }
    const status = addon().reap(this.hostPid, false);
    if (status < 0) return false;
    this.hostPid = 0;
    const signal = killingSignal(status);
    if (signal === 0) throw new WeftError('the shim could not go on; `weft doctor` checks this machine');
    throw new WeftError(`a guest was killed from outside by signal ${signal}; the host may be out of memory`);
  }

  awaitAnswer(): void {
    for (const deadlineMs = performance.now() + ANSWER_LIMIT_MS; !this.receive();) {
      if (performance.now() > deadlineMs) {
        throw new WeftError('a guest has stopped answering; was it stopped from outside?');
      }
    }
    if (this.envelope[0] !== ANSWER_OFFSET) corruptMailbox();
  }

  /** Waits a moment for the running guest. `request` means that the wire has one. A report needs a `sendOrder`. */
  awaitRequest(): 'request' | 'nothing' | QuietReport {
    if (!this.receive()) return 'nothing';
    if (this.envelope[0] === ANSWER_OFFSET) return this.readReport();
    if (this.envelope[0] !== REQUEST_OFFSET) corruptMailbox();
    this.wire.request.open(this.envelope[1]!);
    this.spins.noteCall();
    return 'request';
  }

  private readReport(): QuietReport {
    const { report, step } = FRAMES;
    const words = new BigInt64Array(this.memory, ANSWER_OFFSET, wordsFor(this.envelope[1]!));
    const steps: Step[] = [];
    for (let at = report.words; at + step.words <= words.length; at += step.words) {
      const field = (name: keyof Step) => words[at + step[name]]!;
      steps.push({ address: field('address'), generalHash: field('generalHash'), otherHash: field('otherHash') });
    }
    if (words.length < report.words) corruptMailbox();
    return { quietNs: words[report.quietNs]!, address: words[report.address]!, steps };
  }

  sendOrder({ steps, park }: SpinOrder): void {
    const { spinOrder } = FRAMES;
    const words = new BigInt64Array(this.memory, REPLY_OFFSET, spinOrder.words);
    words[spinOrder.steps] = BigInt(steps);
    words[spinOrder.park] = BigInt(park);
    this.send(words.byteLength);
  }

  /** How long it has run on the host. */
  cpuNs(): number {
    if (!this.hostPid) return 0;
    const [user, system] = readFileSync(`/proc/${this.hostPid}/stat`, 'latin1')
      .split(') ')
      .at(-1)!
      .split(' ')
      .slice(11);
    return (Number(user) + Number(system)) * NS_PER_TICK;
  }

  /** Makes it cross at its next call, or report that it makes none. */
  probe(): void {
    if (this.hostPid) process.kill(this.hostPid, 'SIGURG');
  }

  kill(): void {
    if (this.hostPid) process.kill(this.hostPid, 'SIGKILL');
  }
}
