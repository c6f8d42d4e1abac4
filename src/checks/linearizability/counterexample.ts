import { inspect } from 'node:util';
import type { Model, Operation } from '../../../types/checks.d.ts';
import type { ShownOperation } from '../../base/shown-operation.ts';
import { abbreviate, section, shortList } from '../../base/words.ts';
import { shownAs } from '../history/checker.ts';
import { describeOperation } from '../history/operations.ts';
import { MOST_STATES_SHOWN, Search } from './search.ts';

const MOST_CONCURRENT_SHOWN = 6;
const MOST_SETTLING_SHOWN = 24;
const LONGEST_END = 100;
const STEPS = { each: 50_000, inAll: 400_000 };

/** The history is linearizable until `operation` returns, and no further. */
export interface Counterexample {
  operation: Operation;
  /** What the object could hold while that operation ran. */
  states: string[];
  hasMoreStates: boolean;
  /** The last changes in one order that gets this far. */
  before: Operation[];
  /** Changes that overlap it, the most recent ones. */
  concurrent: Operation[];
  concurrentCount: number;
  /** With these too, the calls that are shown have no order by themselves, and would have one without `operation`. */
  settling: Operation[];
}

/** Whether they have an order, if that is soon found out. */
function hasOrder(operations: Operation[], model: Model, budget: { steps: number }): boolean | undefined {
  const search = new Search(model.prune?.(operations) ?? operations, model);
  budget.steps -= operations.length + search.advance(Math.max(0, Math.min(budget.steps, STEPS.each)));
  return search.outcome === 'open' ? undefined : search.outcome === 'found';
}

/** The fewest further calls that make those that are shown a counterexample. The oldest go first. */
function settlingCalls(all: Operation[], culprit: Operation, shown: Operation[], model: Model): Operation[] {
  const endLine = culprit.returnLine!;
  const isOver = ({ returnLine = Infinity }: Operation) => returnLine <= endLine;
  const asOfThen = (operation: Operation): Operation =>
    isOver(operation) ? operation : { ...operation, outcome: 'info', returnLine: undefined };
  const budget = { steps: STEPS.inAll };
  function settles(more: Operation[]): boolean {
    const others = [...shown, ...more].map(asOfThen).sort((a, b) => a.invokeLine - b.invokeLine);
    return hasOrder(others, model, budget) === true && hasOrder([...others, culprit], model, budget) === false;
  }
  if (settles([])) return [];
  let kept = all.filter(
    (other) =>
      other !== culprit &&
      other.invokeLine < endLine &&
      !shown.includes(other) &&
      (isOver(other) || !model.isReadOnly?.(other)),
  );
  const latest = Array.from({ length: Math.min(kept.length, LONGEST_END) }, (_, at) => kept.slice(-1 - at));
  kept = latest.find(settles) ?? kept;
  for (
    let size = Math.ceil(kept.length / 2);
    size >= 1 && budget.steps > 0;
    size = size > 1 ? Math.ceil(size / 2) : 0
  ) {
    for (let at = 0; at < kept.length && budget.steps > 0;) {
      const fewer = kept.toSpliced(at, size);
      if (settles(fewer)) kept = fewer;
      // Calls that undo each other go only in pairs.
      else at += size > 2 ? size : 1;
    }
  }
  return kept;
}

export function counterexampleOf({ operations, deadEnd }: Search, model: Model): Counterexample {
  const operation = operations.find(({ returnLine }) => returnLine === deadEnd.returnLine)!;
  const concurrent = operations.filter(
    (other) =>
      other !== operation &&
      other.invokeLine < deadEnd.returnLine &&
      (other.returnLine ?? Infinity) > operation.invokeLine &&
      !model.isReadOnly?.(other) &&
      !deadEnd.lastChanges.includes(other),
  );
  const states = [...deadEnd.states.values()].map(
    (state) => model.describe?.(state) ?? inspect(state, { breakLength: Infinity }),
  );
  return {
    operation,
    states: states.slice(0, MOST_STATES_SHOWN),
    hasMoreStates: states.length > MOST_STATES_SHOWN,
    before: deadEnd.lastChanges,
    concurrent: concurrent.slice(-MOST_CONCURRENT_SHOWN),
    concurrentCount: concurrent.length,
    settling: settlingCalls(
      operations,
      operation,
      [...deadEnd.lastChanges, ...concurrent.slice(-MOST_CONCURRENT_SHOWN)],
      model,
    ),
  };
}

export function describeCounterexample(example: Counterexample): string[] {
  const states = example.states.map((state) => abbreviate(state)).join(' or ');
  const omittedCount = example.concurrentCount - example.concurrent.length;
  return [
    ...section('No order of the calls explains', [describeOperation(example.operation)]),
    `The state could be ${states}${example.hasMoreStates ? ', among others' : ''}`,
    ...section('The last changes, in one order that gets this far', example.before.map(describeOperation)),
    ...section(
      `Other changes under way${omittedCount > 0 ? ` (and ${omittedCount} earlier ones)` : ''}`,
      example.concurrent.map(describeOperation),
    ),
    ...section(
      'These settle the order',
      shortList(example.settling.toReversed().map(describeOperation), MOST_SETTLING_SHOWN),
    ),
  ];
}

export function shownOperations({ operation, before, concurrent, settling }: Counterexample): ShownOperation[] {
  const earlier = [...settling.slice(-MOST_SETTLING_SHOWN), ...before].sort((a, b) => a.invokeLine - b.invokeLine);
  return [
    ...earlier.map((each) => shownAs('before', each)),
    ...concurrent.map((each) => shownAs('concurrent', each)),
    shownAs('unexplained', operation),
  ];
}
