import { UsageError } from '../../base/errors.ts';
import { suggest } from '../../base/suggest.ts';
import { linearizableAs } from '../linearizability/checker.ts';
import { keyValue } from '../linearizability/key-value.ts';
import { loadUserModel } from '../linearizability/load-model.ts';
import { mutex } from '../linearizability/mutex.ts';
import { register } from '../linearizability/register.ts';
import { type Isolation, listAppend } from '../list-append/list-append.ts';
import type { HistoryChecker } from './checker.ts';
import { counter } from './counter.ts';
import { queue } from './queue.ts';
import { set } from './set.ts';

export interface CheckerSpec {
  /** One of `MODEL_NAMES`, or the path of a user's module. */
  model: string;
  isolation?: Isolation;
  budgetSteps?: number;
}

const CHECKERS: Record<string, (spec: CheckerSpec) => HistoryChecker> = {
  register: ({ budgetSteps }) => linearizableAs(register, budgetSteps),
  kv: ({ budgetSteps }) => linearizableAs(keyValue, budgetSteps),
  mutex: ({ budgetSteps }) => linearizableAs(mutex, budgetSteps),
  counter: () => counter,
  set: () => set,
  queue: () => queue,
  'list-append': ({ isolation = 'serializable' }) => listAppend(isolation),
};

export const MODEL_NAMES = Object.keys(CHECKERS);
export const isModulePath = (model: string) => /[./]/.test(model);
export const ISOLATION_NEEDS_LISTS = 'only the list-append model has isolation levels';

export async function loadChecker(spec: CheckerSpec): Promise<HistoryChecker> {
  const { model, budgetSteps } = spec;
  if (isModulePath(model)) return linearizableAs(await loadUserModel(model), budgetSteps);
  if (MODEL_NAMES.includes(model)) return CHECKERS[model]!(spec);
  throw new UsageError(`unknown model "${model}"; ${suggest(model, [...MODEL_NAMES, './your-model.js'])}`);
}
