// Judges transactions that append to lists and read them, by the method of Kingsbury and Alvaro's Elle and with Adya's
// names for what can go wrong.
import type { Operation } from '../../../types/checks.js';
import { type Finding, type Flaw, flawOf, type HistoryChecker, shownAs } from '../history/checker.ts';
import { describeOperation } from '../history/operations.ts';
import { dependenciesOf, explainEdge, type Reason } from './dependencies.ts';
import { type Edge, EDGES, type Graph, shortestCycle, withoutAdjacentAntiDependencies } from './graph.ts';
import { collectLists, type List, orderList, othersCount, showList, stepsOf } from './lists.ts';

const WEAK = ['G-single', 'G-nonadjacent', 'G2'];

/** What each level allows. Adya's repeatable read differs from serializable only in predicates, which lists lack. */
const ALLOWED = {
  'read-uncommitted': ['G1a', 'G1b', 'G1c', ...WEAK],
  'read-committed': WEAK,
  'snapshot-isolation': ['G2'],
  'repeatable-read': [],
  serializable: [],
  'strict-serializable': [],
} satisfies Record<string, string[]>;

export type Isolation = keyof typeof ALLOWED;
export const ISOLATIONS = Object.keys(ALLOWED) as Isolation[];

const { ww, wr, rw, realtime, via } = EDGES;
type Cycle = Edge<Reason>[];
const countRw = (cycle: Edge<unknown>[]) => cycle.filter(({ kind }) => kind === rw).length;

function tell(name: string, cycle: Cycle | undefined, history: Operation[]): Flaw[] {
  if (!cycle) return [];
  const steps: Cycle = [];
  for (const edge of cycle) {
    const last = steps.at(-1);
    if (edge.kind === via && last) {
      steps[steps.length - 1] = { ...last, to: edge.to, reason: { ...last.reason, ...edge.reason } };
    } else steps.push(edge);
  }
  const numbers = [...new Set(steps.map(({ from }) => from))];
  const nameOf = (number: number) => `T${numbers.indexOf(number) + 1}`;
  const reasons = steps.map(
    ({ from, to, kind, reason }) =>
      `${nameOf(from)} comes before ${nameOf(to)}: ${explainEdge(kind, reason, nameOf(from), nameOf(to))}`,
  );
  return [
    {
      name,
      message: `${name}: ${numbers.length} transactions each come before the next, and the last before the first`,
      details: [...numbers.map((number) => `${nameOf(number)} is ${describeOperation(history[number]!)}`), ...reasons],
      operations: numbers.map((number) => shownAs('unexplained', history[number]!)),
    },
  ];
}

function cyclesIn(graph: Graph<Reason>, history: Operation[]): Flaw[] {
  const find = (first: number, rest: number) => shortestCycle(graph, { first, rest });
  const withAnti = find(rw, ww | wr | rw | via);
  const apart =
    withAnti && shortestCycle(withoutAdjacentAntiDependencies(graph), { first: rw, rest: ww | wr | rw | via });
  const unpacked = apart?.map(({ reason }) => reason);
  const single = unpacked && (countRw(unpacked) === 1 ? unpacked : find(rw, ww | wr | via));
  const accepts = (cycle: Cycle) => countRw(cycle) > 1;
  const several =
    withAnti && (accepts(withAnti) ? withAnti : shortestCycle(graph, { first: rw, rest: ww | wr | rw | via, accepts }));
  const flaws = [
    ...tell('G0', find(ww, ww), history),
    ...tell('G1c', find(wr, ww | wr), history),
    ...(single ? tell('G-single', single, history) : tell('G-nonadjacent', unpacked, history)),
    ...tell('G2', several, history),
  ];
  return flaws.length > 0 ? flaws : tell('G-realtime', find(realtime, ww | wr | rw | via | realtime), history);
}

/** Whichever append came first, the other transaction did not see it. No later read need tell which. */
function lostUpdateIn(list: List, history: Operation[]): Flaw[] {
  const writers = new Set([...list.appends.values()].map(({ writer }) => writer));
  const bySize = new Map<number, number>();
  for (const read of list.reads) {
    if (!writers.has(read.reader) || read.own.length > 0) continue;
    const rival = bySize.get(othersCount(read, list)) ?? read.reader;
    bySize.set(othersCount(read, list), read.reader);
    if (rival === read.reader) continue;
    const message = `a lost update, as two transactions read ${list.key} as ${showList(read.elements)} and both appended to it`;
    return flawOf('G-single', message, [history[rival]!], history[read.reader]);
  }
  return [];
}

function judge(history: Operation[], isolation: Isolation): Finding {
  const lists = collectLists(history);
  if (typeof lists === 'string') return { flaws: [], lacks: lists };
  const byList = lists.map((list) => orderList(list, history));
  // Only a list that has one order can say who came first.
  const ordered = lists.filter((_, at) => byList[at]!.every(({ name }) => name === 'G1a' || name === 'G1b'));
  const graph = dependenciesOf(ordered, history, isolation === 'strict-serializable');
  const found = [
    ...byList.flat(),
    ...cyclesIn(graph, history),
    ...ordered.flatMap((list) => lostUpdateIn(list, history)),
  ];
  const firsts = [...new Map(found.toReversed().map((flaw) => [flaw.name, flaw])).values()].reverse();
  const isAllowed = ({ name }: Flaw) => (ALLOWED[isolation] as string[]).includes(name);
  const hasCompared = lists.some(({ reads, appends }) => reads.length > 0 && appends.size > 0);
  return {
    flaws: firsts.filter((flaw) => !isAllowed(flaw)),
    allowed: firsts.filter(isAllowed),
    lacks: hasCompared ? undefined : 'no committed transaction read a list that any appended to',
  };
}

function isStep(step: unknown): boolean {
  if (!Array.isArray(step) || step.length !== 3) return false;
  return step[0] === 'append' || (step[0] === 'r' && Array.isArray(step[2] ?? []));
}

export const listAppend = (isolation: Isolation): HistoryChecker => ({
  verdicts: ['valid', 'invalid'],
  onlyOperation: 'txn',
  reject(operation) {
    const steps: unknown = stepsOf(operation);
    if (operation.result === null) {
      return '"value" is missing from its "ok" line; write the steps again, with what each read returned';
    }
    return Array.isArray(steps) && steps.every(isStep)
      ? undefined
      : 'a transaction is a list of ["append", KEY, ELEMENT] and ["r", KEY, LIST]';
  },
  judge: (history) => judge(history, isolation),
});
