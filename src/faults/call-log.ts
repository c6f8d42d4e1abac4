import { fromBytePath } from '../disk/path-text.ts';
import type { Call } from '../kernel/call.ts';
import type { Anchor } from '../spec/scenario.ts';
import { SHIM_CALLS } from '../wire/frames.ts';
import { SYSCALLS } from '../wire/syscalls.ts';
import type { GuestNode } from '../world.ts';
import type { Computation } from './computations.ts';
import { type CallFacts, type CallFilter, isLoading, matches } from './families.ts';
import { mask } from './sites/mask.ts';

const CALL_LIMIT = 200_000;
const SIGN_LIMIT = 400;
const LINE_LIMIT = 20_000;
const TEMPLATE = { bytes: 200, words: 8 };
const TIMEOUT_ARGS = new Map([
  [SYSCALLS.epoll_wait.number, 3],
  [SYSCALLS.epoll_pwait.number, 3],
  [SYSCALLS.poll.number, 2],
]);

export interface LoggedCall extends CallFacts {
  node: number;
  atNs: number;
  /** The node's working directory. */
  cwd: string;
  /** How long the node's pace held it back. */
  lagNs?: bigint;
}

function isOnInternetSocket(call: Call): boolean {
  const description = call.process.slots[call.int(0)]?.description;
  return description?.kind === 'socket' && description.socket.protocol === 'tcp';
}

export const workingFolderOf = ({ files }: GuestNode) => fromBytePath(files.startFolder);

/** What a run did, for aiming faults at it and for counting anchors that begin before a snapshot. */
export class CallLog {
  readonly calls: LoggedCall[] = [];
  /** By node: when it had read the clock how often. */
  readonly clockTicks: { atNs: number; total: number }[][] = [];
  /** The waits that event loops asked for, with when each node first did. */
  readonly waits: { node: number; atNs: number; timeoutMs: number }[] = [];

  readonly computations: Computation[] = [];
  /** When each template of a printed line, and each way for a process to end, first showed. */
  readonly signs = new Map<string, number>();
  private lineCount = 0;
  private readonly loadCounts: number[] = [];
  /** Of all kinds. */
  callCount = 0;

  /** By node: when it first listened for connections. */
  readonly listenedNs = new Map<number, number>();
  private readonly totalTicks: number[] = [];
  private readonly byFamily = new Map<string, LoggedCall[]>();
  private indexedCount = 0;
  /** Holds only while no call is added. */
  private readonly counts = new Map<string, number>();

  copy(): CallLog {
    const { calls, clockTicks, waits, callCount, listenedNs, totalTicks } = this;
    return Object.assign(new CallLog(), {
      calls: [...calls],
      clockTicks: clockTicks.map((ticks) => [...ticks]),
      waits: [...waits],
      computations: [...this.computations],
      signs: new Map(this.signs),
      lineCount: this.lineCount,
      loadCounts: [...this.loadCounts],
      callCount,
      listenedNs: new Map(listenedNs),
      totalTicks: [...totalTicks],
    });
  }

  get full(): boolean {
    return this.calls.length >= CALL_LIMIT || this.waits.length >= CALL_LIMIT;
  }

  addCall(call: Call, facts: CallFacts | undefined): void {
    const node = call.process.node.index;
    const atNs = Number(call.nowNs);
    const timeoutArg = TIMEOUT_ARGS.get(call.number);
    if (call.number !== SHIM_CALLS.computed) this.callCount++;
    if (facts?.family === 'open' && isLoading(facts)) this.loadCounts[node] = (this.loadCounts[node] ?? 0) + 1;
    if (this.full) return;
    if (call.number === SYSCALLS.listen.number && !this.listenedNs.has(node) && isOnInternetSocket(call)) {
      this.listenedNs.set(node, atNs);
    }
    if (facts) this.calls.push({ ...facts, socket: undefined, node, atNs, cwd: workingFolderOf(call.process.node) });
    if (timeoutArg && call.int(timeoutArg) > 0) this.waits.push({ node, atNs, timeoutMs: call.int(timeoutArg) });
  }

  /** For the call that was added last. */
  addLag(lagNs: bigint): void {
    if (!this.full) this.calls.at(-1)!.lagNs = lagNs;
  }

  addSign(node: number, sign: string, atNs: bigint): void {
    const key = `${node} ${sign}`;
    if (!this.signs.has(key) && this.signs.size < SIGN_LIMIT) this.signs.set(key, Number(atNs));
  }

  addOutput(node: number, bytes: Uint8Array, atNs: bigint): void {
    if (this.lineCount++ > LINE_LIMIT) return;
    const start = Buffer.from(bytes.subarray(0, TEMPLATE.bytes)).toString('latin1').trimStart().split('\n')[0]!;
    this.addSign(node, (mask(start).match(/[a-z]{3,}/gi) ?? []).slice(0, TEMPLATE.words).join(' '), atNs);
  }

  addComputation(call: Call): void {
    const { process, thread, nowNs } = call;
    const measured = {
      atNs: Number(nowNs),
      cpuNs: call.long(0),
      calls: call.long(1),
      loads: this.loadCounts[process.node.index] ?? 0,
    };
    if (this.computations.length < CALL_LIMIT) {
      this.computations.push({ node: process.node.index, thread: thread.tid, ...measured });
    }
  }

  /** Only a crossing for a call gets a time, since others may happen by chance. */
  addClockTicks(node: number, ticks: number, callNs: bigint | undefined): void {
    const total = (this.totalTicks[node] = this.ticksOf(node) + ticks);
    const timed = (this.clockTicks[node] ??= []);
    if (callNs !== undefined && !this.full) timed.push({ atNs: Number(callNs), total });
  }

  ticksOf(node: number): number {
    return this.totalTicks[node] ?? 0;
  }

  matching(node: number, filter: CallFilter): LoggedCall[] {
    for (const call of this.calls.slice(this.indexedCount)) {
      const key = call.node + call.family;
      if (!this.byFamily.get(key)?.push(call)) this.byFamily.set(key, [call]);
    }
    this.indexedCount = this.calls.length;
    return this.byFamily.get(node + filter.call)?.filter((call) => matches(filter, call, call.cwd)) ?? [];
  }

  /** How much of an anchor's count has gone by, in the log of a snapshot. */
  progressOf(anchor: Anchor): number {
    if (anchor.call === 'clock') return this.ticksOf(anchor.node);
    const site = JSON.stringify({ ...anchor, nth: undefined, when: undefined });
    const count = this.counts.get(site) ?? this.matching(anchor.node, anchor).length;
    this.counts.set(site, count);
    return count;
  }
}
