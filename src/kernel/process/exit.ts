import { record, RECORD_KINDS } from '../../timeline/digest.ts';
import { notify } from '../../timeline/timeline.ts';
import type { GuestNode, Kernel } from '../../world.ts';
import type { Handlers } from '../call.ts';
import { closeFd } from '../descriptors/table.ts';
import { dropMappings } from '../memory/mappings.ts';
import { releaseRobustFutexes } from '../memory/robust-futex.ts';
import { undoSemaphores } from '../memory/semaphores.ts';
import { unblock } from '../scheduling/blocking.ts';
import { dequeue } from '../scheduling/run-queue.ts';
import { SA_NOCLDWAIT, SI_USER, SIG_IGN, SIGCHLD, SIGKILL } from '../signals/numbers.ts';
import { sendSignal } from '../signals/send.ts';
import { firstThread, type Process, type Thread } from './process.ts';
import { childInfo, reap } from './wait.ts';
import { exitedWith } from './wait-status.ts';

function forgetThread(thread: Thread): void {
  unblock(thread);
  thread.ended = true;
  thread.process.threads.delete(thread.tid);
  thread.space.threads.delete(thread.tid);
}

function endThread(kernel: Kernel, thread: Thread): void {
  forgetThread(thread);
  kernel.outside.guests.wireOf(thread.space.id).endThread(thread.tid);
}

/** Ends a process's threads, and its memory unless that was borrowed by vfork. */
export function leaveSpace(kernel: Kernel, process: Process, powerCut = false): void {
  const space = firstThread(process)?.space;
  if (!space) return;
  if (space.owner !== process) {
    for (const thread of process.threads.values()) endThread(kernel, thread);
    return notify(kernel.world.timeline, space.owner.childChanged);
  }
  if (!powerCut) releaseRobustFutexes(kernel, space);
  const borrowers = [...space.threads.values()].map((thread) => thread.process).filter((other) => other !== process);
  for (const thread of space.threads.values()) forgetThread(thread);
  space.ended = true;
  dequeue(kernel.world, space);
  kernel.outside.guests.end(space.id);
  dropMappings(kernel, space, powerCut);
  if (process.node.main) for (const borrower of borrowers) endProcess(kernel, borrower, SIGKILL);
}

function release(kernel: Kernel, process: Process, waitStatus: number, powerCut: boolean): void {
  const { digest, timeline } = kernel.world;
  process.waitStatus = waitStatus;
  record(digest, timeline.nowNs, process.node.index, process.pid, RECORD_KINDS.exit, 0, waitStatus);
  leaveSpace(kernel, process, powerCut);
  for (let fd = 0; fd < process.slots.length; fd++) closeFd(kernel, process, fd, powerCut);
  process.timers.clear();
  undoSemaphores(kernel.world, process);
}

/** Ends every process at once, so that none sees another go. */
export function endAllProcesses(kernel: Kernel, node: GuestNode, powerCut: boolean): void {
  node.main = undefined;
  node.paused = false;
  for (const process of node.processes.values()) {
    if (process.waitStatus === undefined) release(kernel, process, SIGKILL, powerCut);
  }
  node.processes.clear();
  for (const { blob } of node.segments.values()) kernel.outside.storage.deleteBlob(blob);
  node.segments.clear();
  node.semaphoreSets.clear();
}

export function tellParent(kernel: Kernel, process: Process, waitStatus: number, withSignal = true): void {
  if (!process.parent) return;
  notify(kernel.world.timeline, process.parent.childChanged);
  if (withSignal) sendSignal(kernel, process.parent, childInfo(process, waitStatus));
}

function becomeZombie(kernel: Kernel, process: Process): void {
  const action = process.parent?.signalActions.get(SIGCHLD);
  tellParent(kernel, process, process.waitStatus!);
  if (!process.parent || action?.handler === SIG_IGN || (action?.flags ?? 0) & SA_NOCLDWAIT) reap(process);
}

export function endProcess(kernel: Kernel, process: Process, waitStatus: number): void {
  if (process.waitStatus !== undefined) return;
  const { node } = process;
  release(kernel, process, waitStatus, false);
  if (process === node.main) {
    endAllProcesses(kernel, node, false);
    return kernel.outside.nodeExited(node, waitStatus);
  }

  let adopter = process.parent;
  while (adopter && !adopter.settings.subreaper) adopter = adopter.parent;
  for (const child of process.children.splice(0)) {
    child.parent = adopter;
    adopter?.children.push(child);
    const signal = child.settings.parentDeathSignal;
    if (child.waitStatus !== undefined) becomeZombie(kernel, child);
    else if (signal) sendSignal(kernel, child, { signal, code: SI_USER, pid: process.pid });
  }
  becomeZombie(kernel, process);
}

export const exitCalls: Handlers = {
  exit_group(call) {
    endProcess(call, call.process, exitedWith(call.int(0)));
    return 0;
  },
  exit(call) {
    if (call.process.threads.size === 1) endProcess(call, call.process, exitedWith(call.int(0)));
    else endThread(call, call.thread);
    return 0;
  },
};
