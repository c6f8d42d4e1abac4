import { GUEST_UID } from '../machine/identity.ts';

const NAMES =
  'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS';

export const SIGINT = 2;
export const SIGKILL = 9;
export const SIGSEGV = 11;
export const SIGPIPE = 13;
export const SIGALRM = 14;
export const SIGTERM = 15;
export const SIGCHLD = 17;
export const SIGCONT = 18;
export const SIGSTOP = 19;
const SIGTTOU = 22;
const SIGURG = 23;
export const SIGXFSZ = 25;
export const SIGPROF = 27;
const SIGWINCH = 28;
export const FIRST_REALTIME_SIGNAL = 32;
export const LAST_SIGNAL = 64;
export const SIG_DFL = 0;
export const SIG_IGN = 1;
export const SA_NOCLDSTOP = 1;
export const SA_NOCLDWAIT = 2;
export const SA_RESTART = 1 << 28;
export const SA_NODEFER = 1 << 30;
export const SA_RESETHAND = 1 << 31;
export const SI_USER = 0;
export const SI_KERNEL = 0x80;
export const SI_TIMER = -2;
export const SI_TKILL = -6;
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
