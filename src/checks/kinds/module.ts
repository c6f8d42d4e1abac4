import type { Checker, Observations } from '../../../types/checks.d.ts';
import { optionalKey } from '../../spec/keys.ts';
import { path } from '../../spec/notations.ts';
import type { Check, Judgement } from '../check.ts';
import { importUserModule, runUserCode } from '../user-module.ts';

export const checkerModule: Check<string | undefined, string> = {
  key: optionalKey('module', path('A module that exports check(observations)')),
  needs: (module) => ({ module, everything: true }),
  start: (module) => module,
  async end(module, ending, rounds) {
    let lacks: string | undefined;
    const readLog = (node: string) => {
      if (ending.isLogCutOff(node)) lacks = `${node} printed more than a checker is given; make the run shorter`;
      return ending.readLog(node);
    };
    const readFile = (node: string, file: string) => ending.readFile(node, file);
    const observations = { endNs: ending.endNs, rounds, readLog, readFile };
    const judgement = await runUserCode(ending.onHost(module), () => askChecker(ending.onHost(module), observations));
    return lacks === undefined ? judgement : { lacks };
  },
};

async function askChecker(path: string, observations: Observations): Promise<Judgement> {
  const { check } = await importUserModule<{ check: Checker }>(path, ['check']);
  const failed = (text: string) => {
    const [message = '', ...details] = text.trim().split('\n');
    return { failures: [{ atNs: observations.endNs, message, nodes: [], details }] };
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
