import type { Checker, Observations } from '../../types/checks.d.ts';
import type { Judgement } from './failure.ts';
import { importUserModule } from './user-module.ts';

export async function runChecker(path: string, observations: Observations): Promise<Judgement> {
  const { check } = await importUserModule<{ check: Checker }>(path, ['check']);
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
