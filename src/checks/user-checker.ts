import type { Failure, Round } from './round.ts';
import { importUserModule } from './user-module.ts';

/** What a checker module is given when the run has ended. */
export interface Observations {
  endNs: bigint;
  /** Every round of samples, oldest first. */
  rounds: Round[];
  /** All that a node printed, across restarts. */
  readLog(node: string): string;
  /** A text file as the node left it, or undefined if it has none there. */
  readFile(node: string, path: string): string | undefined;
}

/** Returning nothing or true passes. A message, false or an exception fails the run. */
export type CheckResult = void | boolean | string | { inconclusive: string };
export type Checker = (observations: Observations) => CheckResult | Promise<CheckResult>;

export async function loadChecker(path: string): Promise<Checker> {
  return (await importUserModule<{ check: Checker }>(path, ['check'])).check;
}

export async function runChecker(
  check: Checker,
  observations: Observations,
): Promise<{ failure?: Failure; lacks?: string }> {
  const failed = (text: string) => {
    const [message = '', ...details] = text.trim().split('\n');
    return { failure: { check: 'module' as const, atNs: observations.endNs, message, nodes: [], details } };
  };
  try {
    const result = await check(observations);
    if (result === undefined || result === null || result === true) return {};
    if (typeof result === 'object' && 'inconclusive' in result) return { lacks: result.inconclusive };
    return failed(typeof result === 'string' ? result : `check() returned ${JSON.stringify(result)}`);
  } catch (error) {
    return failed(String(error));
  }
}
