import { EAGAIN, EINTR, EINVAL, EPERM, ESRCH } from '../../base/errno.ts';
import { type Call, fail, type Handlers } from '../call.ts';
import { readLong } from '../integers.ts';
import { endProcess } from '../process/exit.ts';
import { groupMembers, INIT_PID } from '../process/groups.ts';
import type { Process } from '../process/process.ts';
import { attend } from '../scheduling/run-queue.ts';
import { loadDeadline } from '../timers/timespec.ts';
import { findPending, takePending } from './deliver.ts';
import {
  blockable,
  encodeSignalInfo,
  LAST_SIGNAL,
  SI_TKILL,
  SI_USER,
  SIGKILL,
  signalBit,
  SIGPROF,
  SIGSEGV,
  SIGSTOP,
} from './numbers.ts';
import { discardPending, dispositionOf, sendSignal } from './send.ts';

const SIG_BLOCK = 0;
const SIG_UNBLOCK = 1;
const SIG_SETMASK = 2;

export function loadMask(call: Call, address: number): bigint {
  return blockable(call.load(address, 8).readBigUInt64LE());
}

/** For calls that wait under a mask of their own. */
export function waitUnderMask(call: Call, address: number): void {
  if (!address || call.retried) return;
  const mask = loadMask(call, address);
  call.thread.maskToRestore = call.thread.signalMask;
  call.thread.signalMask = mask;
}

function checkedSignal(signal: number): number {
  return signal < 0 || signal > LAST_SIGNAL ? fail(EINVAL) : signal;
}

function killTargets({ process }: Call, pid: number): Process[] {
  const { node } = process;
  if (pid === INIT_PID) fail(EPERM);
  if (pid === -1) return [...node.processes.values()].filter((other) => other !== process);
  if (pid <= 0) return groupMembers(node, -pid || process.groupId);
  return [node.processes.get(pid) ?? fail(ESRCH)];
}

function killThread(call: Call, processes: Iterable<Process>, tid: number, signal: number): number {
  checkedSignal(signal);
  if (tid <= 0) return -EINVAL;
  const thread = [...processes].flatMap((process) => process.threads.get(tid) ?? [])[0] ?? fail(ESRCH);
  if (signal === SIGPROF) call.outside.notice('profiling a guest is unsupported: its samples follow virtual time');
  if (signal) sendSignal(call, thread.process, { signal, code: SI_TKILL, pid: call.process.pid }, thread);
  return 0;
}

const awaitHandler = (call: Call) => call.block({ on: [], what: 'a signal', interrupted: -EINTR });

export const signalCalls: Handlers = {
  rt_sigaction(call) {
    const { process } = call;
    const signal = call.int(0);
    const address = call.long(1);
    const oldAddress = call.long(2);
    if (!checkedSignal(signal) || call.long(3) !== 8) return -EINVAL;
    const old = process.signalActions.get(signal);
    if (address) {
      if (signal === SIGKILL || signal === SIGSTOP) return -EINVAL;
      const bytes = call.load(address, 32);
      process.signalActions.set(signal, {
        handler: readLong(bytes, 0),
        flags: bytes.readInt32LE(8),
        restorer: readLong(bytes, 16),
        mask: blockable(bytes.readBigUInt64LE(24)),
      });
      if (dispositionOf(process, signal) === 'ignore') discardPending(process, (pending) => pending === signal);
    }
    const words = old
      ? [BigInt(old.handler), BigInt(old.flags >>> 0), BigInt(old.restorer), old.mask]
      : [0n, 0n, 0n, 0n];
    if (oldAddress) call.store(oldAddress, new Uint8Array(new BigUint64Array(words).buffer));
    return 0;
  },
  rt_sigprocmask(call) {
    const { thread } = call;
    const how = call.int(0);
    const old = thread.signalMask;
    if (call.long(3) !== 8) return -EINVAL;
    if (call.long(1)) {
      const mask = loadMask(call, call.long(1));
      if (how < SIG_BLOCK || how > SIG_SETMASK) return -EINVAL;
      thread.signalMask = how === SIG_BLOCK ? old | mask : how === SIG_UNBLOCK ? old & ~mask : mask;
      // Another thread may have to take what this one now blocks.
      if (thread.process.pendingSignals.length > 0) attend(call.world, thread.space);
    }
    if (call.long(2)) call.reserve(call.long(2), 8).writeBigUInt64LE(old);
    return 0;
  },
  rt_sigpending(call) {
    const pending = [...call.thread.pendingSignals, ...call.process.pendingSignals];
    const set = pending.reduce((bits, { signal }) => bits | signalBit(signal), 0n);
    call.reserve(call.long(0), 8).writeBigUInt64LE(set & call.thread.signalMask);
    return 0;
  },
  pause: awaitHandler,
  rt_sigsuspend(call) {
    waitUnderMask(call, call.long(0));
    return awaitHandler(call);
  },
  rt_sigtimedwait(call) {
    const info = findPending(call.thread, loadMask(call, call.long(0)));
    if (info) {
      if (call.long(1)) call.store(call.long(1), encodeSignalInfo(info));
      return takePending(call.thread, info).signal;
    }
    const deadlineNs = loadDeadline(call, call.long(2));
    if (call.nowNs >= deadlineNs) return -EAGAIN;
    return call.block({ on: [call.process.signalArrived], what: 'a signal', deadlineNs, interrupted: -EINTR });
  },
  kill(call) {
    const signal = checkedSignal(call.int(1));
    const targets = killTargets(call, call.int(0));
    if (signal) {
      for (const target of targets) sendSignal(call, target, { signal, code: SI_USER, pid: call.process.pid });
    }
    return targets.length > 0 ? 0 : -ESRCH;
  },
  tkill: (call) => killThread(call, call.process.node.processes.values(), call.int(0), call.int(1)),
  tgkill: (call) =>
    killThread(call, call.int(0) > 0 ? killTargets(call, call.int(0)) : fail(EINVAL), call.int(1), call.int(2)),
  rt_sigqueueinfo(call) {
    const signal = checkedSignal(call.int(1));
    const bytes = call.load(call.long(2), 32);
    const target = call.process.node.processes.get(call.int(0)) ?? fail(ESRCH);
    const info = { signal, code: bytes.readInt32LE(8), pid: bytes.readInt32LE(16), value: readLong(bytes, 24) };
    if (signal) sendSignal(call, target, info);
    return 0;
  },
};

export function restoreMask(call: Call): number {
  call.thread.signalMask = blockable(call.bigLong(0));
  return 0;
}

/** A signal that the CPU raised cannot be blocked or ignored: without a handler it kills. */
export function cpuFault(call: Call): number {
  const { process, thread } = call;
  const signal = call.int(0);
  const handled = signal > 0 && dispositionOf(process, signal) === 'handle' && !(thread.signalMask & signalBit(signal));
  if (handled) sendSignal(call, process, { signal, code: call.int(1), address: call.long(2) }, thread);
  else endProcess(call, process, signal || SIGSEGV);
  return 0;
}
