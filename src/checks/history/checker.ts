// The one interface of all that judges a history.
import type { Operation } from '../../../types/checks.js';
import type { ShownOperation } from '../../base/shown-operation.ts';
import { abbreviate, shortList } from '../../base/words.ts';
import type { Counterexample } from '../linearizability/counterexample.ts';
import { describeOperation, groupedBy, type Vocabulary } from './operations.ts';

/** One way in which a history is wrong. */
export interface Flaw {
  /** Such as `lost` or `G2`. */
  name: string;
  message: string;
  details: string[];
  operations: ShownOperation[];
  counterexample?: Counterexample;
}

export interface Finding {
  flaws: Flaw[];
  /** Why having no flaw proves nothing. */
  lacks?: string;
  /** Why it is valid only for want of anything to contradict it. That is too little for a run to pass. */
  caveat?: string;
  /** Flaws that the isolation level allows. */
  allowed?: Flaw[];
}

export interface HistoryChecker extends Vocabulary {
  /** What a history without flaws is. */
  verdicts: [valid: string, invalid: string];
  judge(history: Operation[]): Finding;
}

const MOST_SHOWN = 6;

export function shownAs(role: ShownOperation['role'], operation: Operation): ShownOperation {
  return {
    role,
    text: describeOperation(operation),
    invoke_line: operation.invokeLine,
    return_line: operation.returnLine,
  };
}

/** `culprits` are the calls that show it, and `witness` the one that contradicts them. */
export function flawOf(name: string, message: string, culprits: Operation[], witness?: Operation): Flaw[] {
  if (culprits.length === 0 && !witness) return [];
  const witnesses = witness ? [witness] : [];
  const shown = culprits.slice(0, MOST_SHOWN);
  const more = culprits.length > shown.length ? [`and ${culprits.length - shown.length} more`] : [];
  return [
    {
      name,
      message: `${name}: ${message}`,
      details: [...shown.map(describeOperation), ...more, ...witnesses.map(describeOperation)],
      operations: [
        ...shown.map((each) => shownAs(witness ? 'before' : 'unexplained', each)),
        ...witnesses.map((each) => shownAs('unexplained', each)),
      ],
    },
  ];
}

export const someOf = (values: string[]) =>
  shortList(
    values.map((value) => abbreviate(value, 40)),
    MOST_SHOWN,
  ).join(', ');

/** Judges each key's calls by themselves, and keeps the first flaw of each name. */
export function byKey(judge: (operations: Operation[]) => Finding): HistoryChecker['judge'] {
  return (history) => {
    const findings = groupedBy(history, ({ key }) => key).map(judge);
    const flaws = new Map(
      findings
        .flatMap(({ flaws }) => flaws)
        .reverse()
        .map((flaw) => [flaw.name, flaw]),
    );
    const lacks = history.length === 0 ? 'the history is empty' : findings.find(({ lacks }) => lacks)?.lacks;
    return { flaws: [...flaws.values()].reverse(), lacks, caveat: findings.find(({ caveat }) => caveat)?.caveat };
  };
}

export function rejectOthers(model: string, names: string[], f: string): string | undefined {
  return names.includes(f)
    ? undefined
    : `${model} has no operation "${f}"; use ${names.join(' or ')}, or another model`;
}
