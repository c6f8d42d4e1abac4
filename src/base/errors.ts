import { sourceStack } from './source-stack.ts';

/** The user asked for something that cannot be done as written. The message is shown as it is. */
export class UsageError extends Error {}

/** Weft cannot go on, for a reason that the message explains in full. */
export class WeftError extends Error {}

/** A fork would not be the same as the cold run. The message says why. */
export class NeedsColdRun extends WeftError {}

export function isDiskFull(error: unknown): boolean {
  return isSystemError(error) && error.code === 'ENOSPC';
}

/** Whether it comes from a syscall that the host refused. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

export function explainError(error: unknown): string {
  if (error instanceof UsageError || error instanceof WeftError) return error.message;
  if (isDiskFull(error)) {
    return "the host's disk is full; free some space, or choose another disk with TMPDIR and --out";
  }
  if (isSystemError(error)) return `the host refused something that Weft needs: ${error.message}`;
  return `this is a bug in Weft; please report it:\n${sourceStack((error instanceof Error && error.stack) || String(error))}`;
}
