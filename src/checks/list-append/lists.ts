// What the transactions say of each list: who appended what, who saw what, and whether that can be one list at all.
import type { Operation } from '../../../types/checks.js';
import { abbreviate } from '../../base/words.ts';
import { type Flaw, flawOf } from '../history/checker.ts';
import { elementOf } from '../history/set.ts';

export type Step = ['append' | 'r', key: unknown, value: unknown];

export interface Append {
  /** Transactions are numbered by their place in the history. */
  writer: number;
  element: string;
  /** Its transaction appends nothing later to this list. */
  isLast: boolean;
}

export interface Read {
  reader: number;
  elements: unknown[];
  /** What its transaction had appended to this list by then. */
  own: string[];
}

export interface List {
  key: string;
  appends: Map<string, Append>;
  reads: Read[];
  /** As the longest read has it. */
  order: Append[];
}

export const stepsOf = ({ outcome, value, result }: Operation) =>
  ((outcome === 'ok' ? result : null) ?? value) as Step[];
export const showList = (elements: unknown[]) => abbreviate(`[${elements.map(elementOf).join(' ')}]`, 60);

/** Returns a complaint if an element is appended twice, since nothing can then be inferred. */
export function collectLists(history: Operation[]): List[] | string {
  const lists = new Map<string, List>();
  for (const [number, transaction] of history.entries()) {
    const own = new Map<List, Append[]>();
    for (const [f, written, value] of stepsOf(transaction)) {
      const key = elementOf(written);
      const list = lists.get(key) ?? lists.set(key, { key, appends: new Map(), reads: [], order: [] }).get(key)!;
      const earlier = own.get(list) ?? [];
      if (f === 'r') {
        if (transaction.outcome === 'ok') {
          list.reads.push({
            reader: number,
            elements: (value ?? []) as unknown[],
            own: earlier.map(({ element }) => element),
          });
        }
        continue;
      }
      const append = { writer: number, element: elementOf(value), isLast: true };
      const rival = list.appends.get(append.element);
      // A transaction that was rolled back may be tried again as it was.
      if (rival && transaction.outcome === 'fail') continue;
      if (rival && history[rival.writer]!.outcome !== 'fail') {
        return `${append.element} is appended to ${key} twice; give each append its own element`;
      }
      if (earlier.length > 0) earlier.at(-1)!.isLast = false;
      list.appends.set(append.element, append);
      own.set(list, [...earlier, append]);
    }
  }
  return [...lists.values()];
}

/** How many of a read's elements came before its own transaction's. */
export function othersCount({ elements, reader }: Read, { appends }: List): number {
  let count = elements.length;
  while (count > 0 && appends.get(elementOf(elements[count - 1]))?.writer === reader) count--;
  return count;
}

const isSame = (a: unknown, b: unknown) => a === b || elementOf(a) === elementOf(b);

/** Sets the list's order, and returns what is wrong with its reads. */
export function orderList(list: List, history: Operation[]): Flaw[] {
  const { key, appends, reads } = list;
  const flaws: Flaw[] = [];
  const note = (name: string, message: string, { reader }: Read, other?: number) => {
    if (!flaws.some((flaw) => flaw.name === name)) {
      flaws.push(...flawOf(name, message, other === undefined ? [] : [history[other]!], history[reader]));
    }
  };
  function checkElements(read: Read): void {
    const seen = new Set<string>();
    for (const element of read.elements.map(elementOf)) {
      const { writer } = appends.get(element) ?? {};
      if (writer === undefined) note('garbage', `a read of ${key} has ${element}, which nobody appended`, read);
      else if (history[writer]!.outcome === 'fail') {
        note('G1a', `a read of ${key} has ${element}, from a transaction that failed`, read, writer);
      }
      if (seen.has(element)) note('duplicate', `a read of ${key} has ${element} twice`, read);
      seen.add(element);
    }
  }
  const longest = reads.reduce<Read | undefined>(
    (most, read) => (most && most.elements.length >= read.elements.length ? most : read),
    undefined,
  );
  if (!longest) return flaws;
  checkElements(longest);
  list.order = longest.elements.flatMap((element) => appends.get(elementOf(element)) ?? []);
  const positions = new Map(list.order.map(({ element }, position) => [element, position]));
  const firstPositions = new Map(list.order.map(({ writer }, position) => [writer, position] as const).reverse());
  for (const read of reads) {
    const { elements, own, reader } = read;
    if (!elements.every((element, at) => isSame(element, longest.elements[at]))) {
      checkElements(read);
      note(
        'incompatible order',
        `${key} was read as ${showList(elements)} and as ${showList(longest.elements)}`,
        read,
        longest.reader,
      );
      continue;
    }
    const count = othersCount(read, list);
    const seesOwn = own.every(
      (element, at) =>
        positions.get(element)! < elements.length && !(positions.get(own[at - 1]!)! > positions.get(element)!),
    );
    const seesFuture =
      elements.length - count > own.length || (own.length === 0 && firstPositions.get(reader)! < elements.length);
    if (!seesOwn || seesFuture) {
      note(
        'internal',
        `a transaction that had appended ${showList(own)} to ${key} read it as ${showList(elements)}`,
        read,
      );
    }
    const last = count > 0 ? appends.get(elementOf(elements[count - 1])) : undefined;
    if (last && !last.isLast) {
      note('G1b', `a read of ${key} ends in ${last.element}, halfway through its writer's appends`, read, last.writer);
    }
  }
  return flaws;
}
