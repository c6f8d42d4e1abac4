// Each read of a counter lies between the least and the most that the adds so far can come to.
import type { Operation } from '../../../types/checks.js';
import { countBelow } from '../../base/numbers.ts';
import { byKey, type Finding, flawOf, type HistoryChecker, rejectOthers } from './checker.ts';

/** Gives the sum of the adds whose line is below a given one. */
function sumsBy(adds: Operation[], lineOf: (add: Operation) => number | undefined): (line: number) => number {
  const sorted = adds.filter((add) => lineOf(add) !== undefined).sort((a, b) => lineOf(a)! - lineOf(b)!);
  const lines = sorted.map((add) => lineOf(add)!);
  const sums = [0];
  for (const { value } of sorted) sums.push(sums.at(-1)! + Number(value));
  return (line) => sums[countBelow(lines, line)]!;
}

function judge(operations: Operation[]): Finding {
  const adds = operations.filter(({ f, outcome }) => f === 'add' && outcome !== 'fail');
  const [up, down] = [1, -1].map((sign) => {
    const signed = adds.filter(({ value }) => Math.sign(Number(value)) === sign);
    return {
      surely: sumsBy(signed, ({ returnLine }) => returnLine),
      perhaps: sumsBy(signed, ({ invokeLine }) => invokeLine),
    };
  });
  const reads = operations.filter(({ f, outcome }) => f === 'read' && outcome === 'ok');
  for (const read of reads) {
    const least = up!.surely(read.invokeLine) + down!.perhaps(read.returnLine!);
    const most = up!.perhaps(read.returnLine!) + down!.surely(read.invokeLine);
    const value = Number(read.result);
    if (value >= least && value <= most) continue;
    const range = least === most ? `${least}` : `between ${least} and ${most}`;
    return {
      flaws: flawOf(
        value < least ? 'too low' : 'too high',
        `a read gave ${value}, where the adds come to ${range}`,
        [],
        read,
      ),
    };
  }
  const hasCompared = reads.some((read) => adds.length > 0 && adds[0]!.invokeLine < read.returnLine!);
  return { flaws: [], caveat: hasCompared ? undefined : 'no read came after an add' };
}

const isWhole = (value: unknown) => /^-?\d+$/.test(String(value)) && Number.isSafeInteger(Number(value));

export const counter: HistoryChecker = {
  verdicts: ['valid', 'invalid'],
  isReadOnly: ({ f }) => f === 'read',
  reject: ({ f, value, result }) =>
    rejectOthers('a counter', ['add', 'read'], f) ??
    (isWhole(f === 'add' ? value : (result ?? 0))
      ? undefined
      : `the value of ${f === 'add' ? 'an add' : 'a read'} must be a whole number`),
  judge: byKey(judge),
};
