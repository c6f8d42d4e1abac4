/** The user asked for something that cannot be done as written. The message is shown as it is. */
export class UsageError extends Error {}

/** Weft cannot go on, for a reason that the message explains in full. */
export class WeftError extends Error {}

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === 'ENOSPC';
}
