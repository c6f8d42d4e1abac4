import { fromBytePath } from '../disk/path-text.ts';
import type { Call } from '../kernel/call.ts';
import type { GuestNode } from '../world.ts';
import type { Anchor } from '../spec/scenario.ts';
import { SYSCALLS } from '../wire/syscalls.ts';
import { type CallFacts, type CallFilter, matches } from './families.ts';

const CALL_LIMIT = 200_000;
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
}

export const workingFolderOf = ({ files }: GuestNode) => fromBytePath(files.startFolder);

/** What a run did, for aiming faults at it and for counting anchors that begin before a snapshot. */
export class CallLog {
  readonly calls: LoggedCall[] = [];
  /** By node: when it had read the clock how often. */
  readonly clockTicks: { atNs: number; total: number }[][] = [];
  /** The waits that event loops asked for, with when each node first did. */
  readonly waits: { node: number; atNs: number; timeoutMs: number }[] = [];

  /** Of all kinds. */
  callCount = 0;

  private readonly totalTicks: number[] = [];

  get full(): boolean {
    return this.calls.length >= CALL_LIMIT || this.waits.length >= CALL_LIMIT;
  }

  addCall(call: Call, facts: CallFacts | undefined): void {
    const node = call.process.node.index;
    const atNs = Number(call.nowNs);
    const timeoutArg = TIMEOUT_ARGS.get(call.number);
    this.callCount++;
    if (facts) this.calls.push({ ...facts, socket: undefined, node, atNs, cwd: workingFolderOf(call.process.node) });
    if (timeoutArg && call.int(timeoutArg) > 0) this.waits.push({ node, atNs, timeoutMs: call.int(timeoutArg) });
  }

  /** Only a crossing for a call gets a time, since others may happen by chance. */
  addClockTicks(node: number, ticks: number, callNs: bigint | undefined): void {
    const total = (this.totalTicks[node] = this.ticksOf(node) + ticks);
    const timed = (this.clockTicks[node] ??= []);
    if (callNs !== undefined) timed.push({ atNs: Number(callNs), total });
  }

  ticksOf(node: number): number {
    return this.totalTicks[node] ?? 0;
  }

  matching(node: number, filter: CallFilter): LoggedCall[] {
    return this.calls.filter((call) => call.node === node && matches(filter, call, call.cwd));
  }

  /** How much of an anchor's count has gone by. */
  progressOf(anchor: Anchor): number {
    return anchor.call === 'clock' ? this.ticksOf(anchor.node) : this.matching(anchor.node, anchor).length;
  }
}
