import { ECHILD, EINVAL } from '../../base/errno.ts';
import type { Call, Handlers } from '../call.ts';
import { storeUsage } from '../machine/usage.ts';
import { encodeSignalInfo, SIGCHLD, SIGCONT, SIGINFO_BYTES, type SignalInfo } from '../signals/numbers.ts';
import type { Process } from './process.ts';
import { CONTINUED, killingSignal, STOPPED } from './wait-status.ts';

const WNOHANG = 1;
const WSTOPPED = 2;
const WEXITED = 4;
const WCONTINUED = 8;
const WNOWAIT = 0x1000000;
const CLD_EXITED = 1;
const CLD_KILLED = 2;
const CLD_STOPPED = 5;
const CLD_CONTINUED = 6;
const P_ALL = 0;
const P_PID = 1;
const P_PGID = 2;
/** With those that choose between threads' children and clones, which make no difference here. */
const KNOWN_OPTIONS = WNOHANG | WSTOPPED | WEXITED | WCONTINUED | WNOWAIT | 0xe0000000;

export function childInfo({ pid }: Process, waitStatus: number): SignalInfo {
  const info = (code: number, value: number) => ({ signal: SIGCHLD, code, pid, value });
  if (waitStatus === CONTINUED) return info(CLD_CONTINUED, SIGCONT);
  const signal = killingSignal(waitStatus);
  if (signal === STOPPED) return info(CLD_STOPPED, waitStatus >> 8);
  return signal ? info(CLD_KILLED, signal) : info(CLD_EXITED, waitStatus >> 8);
}

export function reap(process: Process): void {
  const { parent } = process;
  process.node.processes.delete(process.pid);
  if (!parent) return;
  parent.children.splice(parent.children.indexOf(process), 1);
  parent.childrenCpuNs += process.cpuNs + process.childrenCpuNs;
}

/** The selector is as for `waitpid`. */
function awaitChild(
  call: Call,
  selector: number,
  options: number,
  usageAddress: number,
  report: (child: Process, waitStatus: number) => number,
): number {
  if (options & ~KNOWN_OPTIONS) return -EINVAL;
  const { process } = call;
  const groupId = selector === 0 ? process.groupId : -selector;
  const children = process.children.filter(
    (child) => selector === -1 || (selector > 0 ? child.pid === selector : child.groupId === groupId),
  );
  if (children.length === 0) return -ECHILD;
  for (const child of children) {
    const waitStatus = child.waitStatus ?? child.unreportedStatus;
    const kind = child.waitStatus !== undefined ? WEXITED : waitStatus === CONTINUED ? WCONTINUED : WSTOPPED;
    if (waitStatus === undefined || !(options & kind)) continue;
    if (!(options & WNOWAIT)) {
      if (kind === WEXITED) reap(child);
      else child.unreportedStatus = undefined;
    }
    if (usageAddress) storeUsage(call, usageAddress, child.cpuNs + child.childrenCpuNs);
    return report(child, waitStatus);
  }
  return options & WNOHANG ? 0 : call.block({ on: [process.childChanged], what: 'a child process' });
}

export const waitCalls: Handlers = {
  wait4: (call) =>
    awaitChild(call, call.int(0), call.int(2) | WEXITED, call.long(3), (child, waitStatus) => {
      if (call.long(1)) call.reserve(call.long(1), 4).writeInt32LE(waitStatus);
      return child.pid;
    }),
  waitid(call) {
    const type = call.int(0);
    const id = call.int(1);
    const address = call.long(2);
    const options = call.int(3);
    if (type < P_ALL || type > P_PGID || !(options & (WEXITED | WSTOPPED | WCONTINUED))) return -EINVAL;
    if (address) call.reserve(address, SIGINFO_BYTES);
    const selector = type === P_ALL ? -1 : type === P_PID ? id : -id;
    return awaitChild(call, selector, options, call.long(4), (child, waitStatus) => {
      if (address) call.store(address, encodeSignalInfo(childInfo(child, waitStatus)));
      return 0;
    });
  },
};
