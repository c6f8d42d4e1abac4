import { inspect } from 'node:util';
import type { Model, Operation } from '../../../types/checks.d.ts';
import type { ShownOperation } from '../../base/shown-operation.ts';
import { abbreviate, section } from '../../base/words.ts';
import { canonicalJson } from '../json.ts';
import { MOST_STATES_SHOWN, type Search } from './search.ts';

const MOST_CONCURRENT_SHOWN = 6;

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
  ];
}

export function shownOperations({ operation, before, concurrent }: Counterexample): ShownOperation[] {
  const shown = (role: ShownOperation['role'], operations: Operation[]) =>
    operations.map((each) => ({
      role,
      text: describeOperation(each),
      invoke_line: each.invokeLine,
      return_line: each.returnLine,
    }));
  return [...shown('before', before), ...shown('concurrent', concurrent), ...shown('unexplained', [operation])];
}

function describeOperation(operation: Operation): string {
  const { process, f, key, value, outcome, result, invokeLine, returnLine } = operation;
  const input = [key, value]
    .filter((part) => part !== undefined && part !== null)
    .map((part) => abbreviate(canonicalJson(part)));
  const echoes = value !== null && canonicalJson(result) === canonicalJson(value);
  const ending = { ok: echoes ? 'ok' : abbreviate(canonicalJson(result)), fail: 'failed', info: 'unknown' }[outcome];
  const lines = returnLine === undefined ? `line ${invokeLine}` : `lines ${invokeLine}-${returnLine}`;
  return `${lines}, process ${process}: ${f}(${input.join(', ')}) -> ${ending}`;
}
