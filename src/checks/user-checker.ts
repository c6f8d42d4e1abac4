import type { Checker, Observations } from '../../types/checks.d.ts';
import type { Failure } from './round.ts';
import { importUserModule } from './user-module.ts';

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
