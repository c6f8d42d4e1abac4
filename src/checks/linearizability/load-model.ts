import { resolve } from 'node:path';
import type { Model } from '../../../types/checks.d.ts';
import { UsageError } from '../../base/errors.ts';
import { importUserModule, runUserCode } from '../user-module.ts';

export async function loadUserModel(name: string): Promise<Model> {
  const model = await runUserCode(name, () => importUserModule<Model>(resolve(name), ['init', 'step']));
  const blame = <Result>(what: string, call: () => Result): Result => {
    try {
      return call();
    } catch (error) {
      throw new UsageError(`${name}: ${what} threw ${String(error)}`);
    }
  };
  return {
    ...model,
    init: () => blame('init', () => model.init()),
    // The search comes back to earlier states, so a step that changes its argument gets a copy.
    step: (state, operation) =>
      blame(`step, given the operation of line ${operation.invokeLine},`, () =>
        model.step(typeof state === 'object' ? structuredClone(state) : state, operation),
      ),
  };
}
