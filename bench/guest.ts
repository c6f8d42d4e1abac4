// How the benchmark names, runs and checks its guest programs.
import { packagePath } from '../src/base/package-path.ts';

/** A large size may take far longer than any command of the tests. */
export const PATIENT = { timeoutMs: 1_800_000 };

export function guest(script: string, ...args: (string | number)[]): string[] {
  return [process.execPath, packagePath('bench/guests', script), ...args.map(String)];
}

/** A figure means nothing unless all of the work was done. */
export function expectOutput(actual: string, expected: string | number): void {
  if (actual.trim() !== `${expected}`.trim()) throw new Error(`the guest printed ${actual.trim()}, not ${expected}`);
}
