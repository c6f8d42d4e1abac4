import type { Checker, Observations } from '../../types/checks.d.ts';
import type { Judgement } from './failure.ts';
import { importUserModule, runUserCode } from './user-module.ts';

export async function runChecker(
  path: string,
  { endNs, rounds, ...files }: Observations,
  cutOffLogs: string[],
): Promise<Judgement> {
  let lacks: string | undefined;
  const readLog = (node: string) => {
    if (cutOffLogs.includes(node)) lacks = `${node} printed more than a checker is given; make the run shorter`;
    return files.readLog(node);
  };
  const readFile = (node: string, file: string) => files.readFile(node, file);
  const judgement = await runUserCode(path, () => askChecker(path, { endNs, rounds, readLog, readFile }));
  return lacks === undefined ? judgement : { lacks };
}

async function askChecker(path: string, observations: Observations): Promise<Judgement> {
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
