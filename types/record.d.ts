// For workloads: `import { record } from 'weft/record'`. docs/histories.md describes it.

export interface RecordOptions {
  /** Which register, set, queue, lock or counter. */
  key?: string | number;
  /** Whether this error proves that nothing changed. After any other, the call may still take effect. */
  hadNoEffect?(this: void, error: unknown): boolean;
}

export type Recorded<Result> = { type: 'ok'; result: Result } | { type: 'fail' | 'info'; error: unknown };

/** `[f, key, value]`, where a read's value is null until it has returned. */
export type Step = readonly ['append', unknown, unknown] | readonly ['r', unknown, readonly unknown[] | null];

export type Name =
  | 'read'
  | 'write'
  | 'cas'
  | 'get'
  | 'put'
  | 'append'
  | 'add'
  | 'enqueue'
  | 'dequeue'
  | 'drain'
  | 'acquire'
  | 'release'
  | 'txn';

/**
 * Makes a call, and logs its start and its end. It never rejects. Where `value` is null, and for `txn`, what the call
 * returns is logged as its result.
 */
export function record<Result>(
  f: Name | (string & {}),
  value: unknown,
  call: () => Result | PromiseLike<Result>,
  options?: RecordOptions,
): Promise<Recorded<Awaited<Result>>>;
