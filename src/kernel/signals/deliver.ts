import { record, RECORD_KINDS } from '../../timeline/digest.ts';
import type { Kernel } from '../../world.ts';
import type { Thread } from '../process/process.ts';
import { blockable, encodeSignalInfo, SA_NODEFER, SA_RESETHAND, signalBit, type SignalInfo } from './numbers.ts';
import { actByDefault, dispositionOf } from './send.ts';

/** The lowest pending signal in the set, the thread's own before the process's. */
export function findPending(thread: Thread, set: bigint): SignalInfo | undefined {
  for (const { pendingSignals } of [thread, thread.process]) {
    const inSet = pendingSignals.filter(({ signal }) => set & signalBit(signal));
    if (inSet.length > 0) return inSet.reduce((lowest, info) => (info.signal < lowest.signal ? info : lowest));
  }
  return undefined;
}

export function takePending(thread: Thread, info: SignalInfo): SignalInfo {
  const { pendingSignals } = thread.pendingSignals.includes(info) ? thread : thread.process;
  return pendingSignals.splice(pendingSignals.indexOf(info), 1)[0]!;
}

export function hasPending(thread: Thread): boolean {
  return thread.pendingSignals.length > 0 || thread.process.pendingSignals.length > 0;
}

/** Acts on unblocked signals that have no handler, and returns the first that has one. It may end the thread. */
export function nextHandled(kernel: Kernel, thread: Thread): SignalInfo | undefined {
  while (hasPending(thread) && !thread.ended && !thread.signalInFlight) {
    const info = findPending(thread, ~thread.signalMask);
    if (!info || dispositionOf(thread.process, info.signal) === 'handle') return info;
    actByDefault(kernel, thread.process, takePending(thread, info).signal);
  }
  return undefined;
}

/** Has the shim run a handler on this thread, if one is due. The thread must not be blocked in a call. */
export function deliver(kernel: Kernel, thread: Thread): void {
  const info = nextHandled(kernel, thread);
  if (!info) return;
  const { process, space } = thread;
  const { signal } = takePending(thread, info);
  const action = process.signalActions.get(signal)!;
  const savedMask = thread.maskToRestore ?? thread.signalMask;
  kernel.outside.guests.wireOf(space.id).signal(thread.tid, { ...action, savedMask }, encodeSignalInfo(info));
  thread.signalMask |= blockable(action.mask | (action.flags & SA_NODEFER ? 0n : signalBit(signal)));
  thread.maskToRestore = undefined;
  thread.signalInFlight = true;
  space.idleUntilNs = 0n;
  if (action.flags & SA_RESETHAND) process.signalActions.delete(signal);
  const { digest, timeline } = kernel.world;
  record(digest, timeline.nowNs, process.node.index, thread.tid, RECORD_KINDS.signal, signal);
}
