import { GUEST_UID } from '../machine/identity.ts';

const NAMES =
  'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS';

export const [SIGINT, SIGKILL, SIGSEGV, SIGPIPE, SIGALRM, SIGTERM] = [2, 9, 11, 13, 14, 15];
export const [SIGCHLD, SIGCONT, SIGSTOP, SIGTTOU, SIGURG, SIGWINCH] = [17, 18, 19, 22, 23, 28];
export const [FIRST_REALTIME_SIGNAL, LAST_SIGNAL] = [32, 64];
export const [SIG_DFL, SIG_IGN] = [0, 1];
export const [SA_NOCLDSTOP, SA_NOCLDWAIT, SA_RESTART, SA_NODEFER, SA_RESETHAND] = [1, 2, 1 << 28, 1 << 30, 1 << 31];
export const [SI_USER, SI_KERNEL, SI_TIMER, SI_TKILL] = [0, 0x80, -2, -6];
export const SIGINFO_BYTES = 128;

export interface SignalAction {
  handler: number;
  flags: number;
  restorer: number;
  mask: bigint;
}

export interface SignalInfo {
  signal: number;
  code: number;
  /** The sender, or a timer's id. */
  pid?: number;
  /** A child's status, or the value that was queued with the signal. */
  value?: number;
  /** Where a fault happened. */
  address?: number;
}

export function signalName(signal: number): string {
  return `SIG${NAMES.split(' ')[signal - 1] ?? signal}`;
}

export function signalBit(signal: number): bigint {
  return 1n << BigInt(signal - 1);
}

export function blockable(mask: bigint): bigint {
  return BigInt.asUintN(64, mask) & ~(signalBit(SIGKILL) | signalBit(SIGSTOP));
}

export function defaultAction(signal: number): 'ignore' | 'stop' | 'terminate' {
  if ([SIGCHLD, SIGCONT, SIGURG, SIGWINCH].includes(signal)) return 'ignore';
  return signal >= SIGSTOP && signal <= SIGTTOU ? 'stop' : 'terminate';
}

export function encodeSignalInfo({ signal, code, pid, value = 0, address }: SignalInfo): Buffer {
  const bytes = Buffer.alloc(SIGINFO_BYTES);
  bytes.writeInt32LE(signal, 0);
  bytes.writeInt32LE(code, 8);
  if (address !== undefined) bytes.writeBigInt64LE(BigInt.asIntN(64, BigInt(address)), 16);
  if (pid !== undefined) bytes.writeInt32LE(pid, 16);
  if (pid !== undefined && code !== SI_TIMER) bytes.writeInt32LE(GUEST_UID, 20);
  bytes.writeBigInt64LE(BigInt.asIntN(64, BigInt(value)), 24);
  return bytes;
}
export const SIGXFSZ = 25;
