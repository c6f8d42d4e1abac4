// What goes into a queue comes out exactly once, in any order. The workload must drain it at the end.
import type { Operation } from '../../../types/checks.js';
import { counted } from '../../base/words.ts';
import { byKey, type Finding, flawOf, type HistoryChecker, rejectOthers, someOf } from './checker.ts';
import { elementOf } from './set.ts';

interface Traffic {
  acknowledged: Operation[];
  /** How many enqueues may have taken effect. */
  tried: number;
  takers: Operation[];
}

function trafficIn(operations: Operation[]): Map<string, Traffic> {
  const traffic = new Map<string, Traffic>();
  function of(value: unknown): Traffic {
    const element = elementOf(value);
    if (!traffic.has(element)) traffic.set(element, { acknowledged: [], tried: 0, takers: [] });
    return traffic.get(element)!;
  }
  for (const operation of operations) {
    const { f, outcome, value, result = null } = operation;
    if (f === 'enqueue' && outcome !== 'fail') of(value).tried++;
    if (f === 'enqueue' && outcome === 'ok') of(value).acknowledged.push(operation);
    if (f === 'enqueue' || result === null) continue;
    for (const taken of f === 'drain' ? (result as unknown[]) : [result]) of(taken).takers.push(operation);
  }
  return traffic;
}

function judge(operations: Operation[]): Finding {
  const traffic = [...trafficIn(operations)];
  function flaw(name: string, what: string, culpritsOf: (each: Traffic) => Operation[]) {
    const found = traffic.filter(([, each]) => culpritsOf(each).length > 0);
    const message = `${counted(found.length, 'element')} ${what}: ${someOf(found.map(([element]) => element))}`;
    return flawOf(
      name,
      message,
      found.flatMap(([, each]) => culpritsOf(each)),
    );
  }
  const untaken = ({ acknowledged, takers }: Traffic) => acknowledged.slice(takers.length);
  const untakenCount = traffic.reduce((sum, [, each]) => sum + untaken(each).length, 0);
  // Each call of unknown outcome may have taken something that its client never saw.
  const unknown = operations.filter(({ f, outcome }) => f !== 'enqueue' && outcome === 'info');
  const isExcused = untakenCount <= unknown.length || unknown.some(({ f }) => f === 'drain');
  const hasCompared = traffic.some(([, { acknowledged, takers }]) => acknowledged.length > 0 && takers.length > 0);
  const isOpen = untakenCount > unknown.length && isExcused;
  return {
    flaws: [
      ...(isExcused ? [] : flaw('lost', 'went in and never came out', untaken)),
      ...flaw('duplicated', 'came out more often than it went in', ({ tried, takers }) =>
        tried > 0 && takers.length > tried ? takers : [],
      ),
      ...flaw('never sent', 'came out and never went in', ({ tried, takers }) => (tried === 0 ? takers : [])),
    ],
    lacks: isOpen
      ? 'a drain of unknown outcome may have taken what is missing'
      : hasCompared
        ? undefined
        : 'nothing went in and came out',
  };
}

export const queue: HistoryChecker = {
  verdicts: ['valid', 'invalid'],
  isReadOnly: ({ f }) => f !== 'enqueue',
  reject: ({ f, result }) =>
    rejectOthers('a queue', ['enqueue', 'dequeue', 'drain'], f) ??
    (f === 'drain' && !Array.isArray(result ?? []) ? 'a drain must return a list' : undefined),
  judge: byKey(judge),
};
