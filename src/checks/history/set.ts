// Every element whose add was acknowledged is in the last read, and no read has one that nobody added.
import type { Operation } from '../../../types/checks.js';
import { counted } from '../../base/words.ts';
import { canonicalJson } from '../json.ts';
import { byKey, type Finding, flawOf, type HistoryChecker, rejectOthers, someOf } from './checker.ts';

/** Stores give numbers back as text. */
export const elementOf = (value: unknown) => (typeof value === 'string' ? value : canonicalJson(value));

const elementsIn = ({ result }: Operation) => ((result ?? []) as unknown[]).map(elementOf);

function judge(operations: Operation[]): Finding {
  const adds = operations.filter(({ f, outcome }) => f === 'add' && outcome !== 'fail');
  const reads = operations.filter(({ f, outcome }) => f === 'read' && outcome === 'ok');
  const last = reads.at(-1);
  if (!last) return { flaws: [], lacks: 'the set was never read; end the workload with a read' };
  const triedAt = new Map(adds.toReversed().map(({ value, invokeLine }) => [elementOf(value), invokeLine]));
  const strangersIn = (read: Operation) =>
    elementsIn(read).filter((element) => !(triedAt.get(element)! < read.returnLine!));
  const surprised = reads.find((read) => strangersIn(read).length > 0);
  const found = new Set(elementsIn(last));
  const due = adds.filter(({ returnLine = Infinity }) => returnLine < last.invokeLine);
  const lost = due.filter(({ value }) => !found.has(elementOf(value)));
  const missing = `the last read lacks ${lost.length} of ${counted(due.length, 'acknowledged element')}: ${someOf(lost.map(({ value }) => elementOf(value)))}`;
  return {
    flaws: [
      ...(lost.length > 0 ? flawOf('lost', missing, lost, last) : []),
      ...(surprised
        ? flawOf(
            'unexpected',
            `a read has what no add can have put there: ${someOf(strangersIn(surprised))}`,
            [],
            surprised,
          )
        : []),
    ],
    lacks: due.length > 0 ? undefined : 'no add was acknowledged before the last read',
  };
}

export const set: HistoryChecker = {
  verdicts: ['valid', 'invalid'],
  isReadOnly: ({ f }) => f === 'read',
  reject: ({ f, result }) =>
    rejectOthers('a set', ['add', 'read'], f) ??
    (f === 'read' && !Array.isArray(result ?? []) ? 'a read of a set must return a list' : undefined),
  judge: byKey(judge),
};
