import { notify } from '../../timeline/timeline.ts';
import type { Kernel } from '../../world.ts';
import type { Call } from '../call.ts';
import { endProcess, tellParent } from '../process/exit.ts';
import { firstThread, type Process, type Thread } from '../process/process.ts';
import { CONTINUED, stoppedBy } from '../process/wait-status.ts';
import { attend, dequeue } from '../scheduling/run-queue.ts';
import {
  defaultAction,
  FIRST_REALTIME_SIGNAL,
  SA_NOCLDSTOP,
  SI_USER,
  SIG_DFL,
  SIG_IGN,
  SIGCHLD,
  SIGCONT,
  SIGKILL,
  signalBit,
  type SignalInfo,
} from './numbers.ts';

const PENDING_LIMIT = 32768;

export function dispositionOf(process: Process, signal: number): 'handle' | 'ignore' | 'stop' | 'terminate' {
  const handler = process.signalActions.get(signal)?.handler ?? SIG_DFL;
  return handler === SIG_DFL ? defaultAction(signal) : handler === SIG_IGN ? 'ignore' : 'handle';
}

export function discardPending(process: Process, matches: (signal: number) => boolean): void {
  for (const holder of [process, ...process.threads.values()]) {
    holder.pendingSignals = holder.pendingSignals.filter(({ signal }) => !matches(signal));
  }
}

function setStopped(kernel: Kernel, process: Process, waitStatus: number): void {
  const { space } = firstThread(process)!;
  process.stopped = waitStatus !== CONTINUED;
  process.unreportedStatus = waitStatus;
  if (process.stopped && space.owner === process) dequeue(kernel.world, space);
  else attend(kernel.world, space);
  tellParent(kernel, process, waitStatus, !((process.parent?.signalActions.get(SIGCHLD)?.flags ?? 0) & SA_NOCLDSTOP));
}

/** What happens to a signal that is not blocked and has no handler. */
export function actByDefault(kernel: Kernel, process: Process, signal: number): void {
  const disposition = dispositionOf(process, signal);
  if (disposition === 'terminate') endProcess(kernel, process, signal);
  else if (disposition === 'stop' && !process.stopped) setStopped(kernel, process, stoppedBy(signal));
}

export function sendSignal(kernel: Kernel, process: Process, info: SignalInfo, target?: Thread): void {
  const { signal } = info;
  const threads = target ? [target] : [...process.threads.values()];
  if (process.waitStatus !== undefined || threads.length === 0) return;
  if (defaultAction(signal) === 'stop') discardPending(process, (pending) => pending === SIGCONT);
  if (signal === SIGCONT) {
    discardPending(process, (pending) => defaultAction(pending) === 'stop');
    if (process.stopped) setStopped(kernel, process, CONTINUED);
  }

  const unblocked = threads.some((thread) => !(thread.signalMask & signalBit(signal)));
  const disposition = dispositionOf(process, signal);
  // Only SIGKILL ends a stopped process before it is continued.
  const waits = process.stopped && disposition === 'terminate' && signal !== SIGKILL;
  if (unblocked && disposition !== 'handle' && !waits) return actByDefault(kernel, process, signal);
  const { pendingSignals } = target ?? process;
  const merges = signal < FIRST_REALTIME_SIGNAL && pendingSignals.some((pending) => pending.signal === signal);
  if (!merges && pendingSignals.length < PENDING_LIMIT) pendingSignals.push(info);
  notify(kernel.world.timeline, process.signalArrived);
  if (unblocked) attend(kernel.world, threads[0]!.space);
}

/** Sends a signal to the calling thread. */
export function raise(call: Call, signal: number): void {
  sendSignal(call, call.process, { signal, code: SI_USER, pid: call.process.pid }, call.thread);
}
