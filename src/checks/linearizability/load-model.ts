import { resolve } from 'node:path';
import type { Model } from '../../../types/checks.d.ts';
import { UsageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { importUserModule, runUserCode } from '../user-module.ts';
import { keyValue } from './key-value.ts';
import { register } from './register.ts';

/** `register`, `kv`, or the path of a user's module. */
export async function loadModel(name: string): Promise<Model> {
  if (name === 'register') return register;
  if (name === 'kv') return keyValue;
  if (!/[./]/.test(name)) {
    throw new UsageError(`unknown model "${name}"; ${suggest(name, ['register', 'kv', './your-model.js'])}`);
  }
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
