import type { Model, Operation } from '../../../types/checks.d.ts';
import { canonicalJson } from '../json.ts';

/** The state is the value's canonical JSON. Operations with a `key` address one register for each key. */
export const register: Model<string> = {
  init: () => 'null',
  step(state, { f, value, result }) {
    if (f === 'write') return canonicalJson(value);
    if (f === 'read') return canonicalJson(result) === state ? state : undefined;
    const [from, to] = value as [unknown, unknown];
    return canonicalJson(from) === state ? canonicalJson(to) : undefined;
  },
  partition: ({ key }) => key,
  prune(operations) {
    const part = ({ f, value, result }: Operation, side: 0 | 1) =>
      canonicalJson(f === 'cas' ? (value as unknown[])[side] : f === 'read' ? result : value);
    const seen = new Set(operations.flatMap((operation) => (operation.f === 'write' ? [] : part(operation, 0))));
    return operations.filter((operation) => operation.outcome !== 'info' || seen.has(part(operation, 1)));
  },
  isReadOnly: ({ f }) => f === 'read',
  reject({ f, value }) {
    if (f === 'read' || f === 'write') return undefined;
    if (f !== 'cas') return `a register has no operation "${f}"; use read, write or cas, or another model`;
    return Array.isArray(value) && value.length === 2 ? undefined : 'the "value" of a cas must be [from, to]';
  },
  describe: (state) => state,
};
