// Computing takes no virtual time, unless a schedule says for how long a thread stalls before which of its calls.
import type { Kernel } from '../../world.ts';
import type { Call } from '../call.ts';
import type { Thread } from '../process/process.ts';

export interface Stall {
  /** Counted from the stall before. */
  calls: number;
  takesNs: bigint;
}

function armNext({ outside }: Kernel, { space, tid, stalls }: Thread): void {
  const next = stalls.at(-1);
  if (next) outside.guests.wireOf(space.id).stall(tid, next.calls);
}

export function setStalls(kernel: Kernel, thread: Thread, stalls: Stall[]): void {
  thread.stalls = stalls.toReversed();
  armNext(kernel, thread);
}

export function stall(call: Call): number {
  call.takeTime(call.thread.stalls.pop()?.takesNs ?? 0n);
  armNext(call, call.thread);
  return 0;
}
