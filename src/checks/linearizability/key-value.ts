import type { Model } from '../../../types/checks.d.ts';
import { canonicalJson } from '../json.ts';

/** Stores answer null for a key that was never written, and numbers as text. */
function asText(value: unknown): string {
  return typeof value === 'string' ? value : value === null ? '' : canonicalJson(value);
}

/** The state is one key's text. */
export const keyValue: Model<string> = {
  init: () => '',
  step(state, { f, value, result }) {
    if (f === 'put') return asText(value);
    if (f === 'append') return state + asText(value);
    return asText(result) === state ? state : undefined;
  },
  partition: ({ key }) => key,
  isReadOnly: ({ f }) => f === 'get',
  reject({ f, key }) {
    if (!['get', 'put', 'append'].includes(f)) {
      return `kv has no operation "${f}"; use get, put or append, or another model`;
    }
    return key === undefined ? '"key" is missing; every kv operation needs one' : undefined;
  },
  describe: (state) => JSON.stringify(state),
};
