// Infers from the order of each list which transaction must come before which.
import type { Operation } from '../../../types/checks.js';
import { EDGES, type Graph } from './graph.ts';
import { type Append, type List, othersCount, type Read, showList } from './lists.ts';

/** What shows an edge. Its words are made only for the few that are told. */
export interface Reason {
  list?: List;
  read?: Read;
  earlier?: Append;
  later?: Append;
}

type Link = (from: number, to: number, kind: number, reason: Reason) => void;

function linkList(list: List, history: Operation[], link: Link, addHelper: () => number): void {
  const { order, reads, appends } = list;
  order
    .slice(1)
    .forEach((later, at) => link(order[at]!.writer, later.writer, EDGES.ww, { list, earlier: order[at], later }));
  // What was committed and never read comes after all that was read.
  const seen = new Set(order);
  const unseen = [...appends.values()].filter(
    (append) => !seen.has(append) && history[append.writer]!.outcome === 'ok',
  );
  const unseenWriters = new Set(unseen.map(({ writer }) => writer));
  const last = order.at(-1);
  if (last) for (const later of unseen) link(last.writer, later.writer, EDGES.ww, { list, earlier: last, later });
  // A helper keeps many readers and many writers from needing an edge for each pair.
  const helper = unseen.length > 0 ? addHelper() : undefined;
  for (const later of unseen) link(helper!, later.writer, EDGES.via, { list, later });
  const overwriters = new Set<number>();
  for (const read of reads) {
    const { reader, elements } = read;
    const count = othersCount(read, list);
    const earlier = order[count - 1];
    if (earlier) link(earlier.writer, reader, EDGES.wr, { list, read, earlier });
    const later = order[elements.length];
    if (later && count === elements.length) link(reader, later.writer, EDGES.rw, { list, read, later });
    if (later || helper === undefined || count < elements.length) continue;
    if (!unseenWriters.has(reader)) link(reader, helper, EDGES.rw, { list, read });
    // Through the helper it would come before itself. Two such are a lost update, so more need no edges.
    else if (!overwriters.has(reader) && overwriters.add(reader).size <= 2) {
      for (const later of unseen) link(reader, later.writer, EDGES.rw, { list, read, later });
    }
  }
}

/** A chain of helpers, one for each commit, stands for all that had ended when a transaction began. */
function linkRealTime(history: Operation[], link: Link, addHelper: () => number): void {
  const moments = history.flatMap(({ outcome, invokeLine, returnLine }, number) =>
    outcome === 'fail'
      ? []
      : [
          { number, line: invokeLine, isEnd: false },
          ...(outcome === 'ok' ? [{ number, line: returnLine!, isEnd: true }] : []),
        ],
  );
  let latest: number | undefined;
  for (const { number, isEnd } of moments.sort((a, b) => a.line - b.line)) {
    const next = isEnd ? addHelper() : number;
    if (latest !== undefined) link(latest, next, EDGES.via, {});
    if (isEnd) link(number, (latest = next), EDGES.realtime, {});
  }
}

export function dependenciesOf(lists: List[], history: Operation[], withRealTime: boolean): Graph<Reason> {
  const graph: Graph<Reason> = history.map(() => []);
  const addHelper = () => graph.push([]) - 1;
  const link: Link = (from, to, kind, reason) => {
    if (from !== to && history[from]?.outcome !== 'fail' && history[to]?.outcome !== 'fail') {
      graph[from]!.push({ from, to, kind, reason });
    }
  };
  for (const list of lists) linkList(list, history, link, addHelper);
  if (withRealTime) linkRealTime(history, link, addHelper);
  return graph;
}

export function explainEdge(
  kind: number,
  { list, read, earlier, later }: Reason,
  first: string,
  second: string,
): string {
  if (kind === EDGES.realtime) return `${first} had committed when ${second} began`;
  if (kind === EDGES.ww) {
    return `${second} appended ${later!.element} to ${list!.key} after ${first} appended ${earlier!.element}`;
  }
  if (kind === EDGES.wr) return `${second} read ${first}'s ${earlier!.element} in ${list!.key}`;
  return `${first} read ${list!.key} as ${showList(read!.elements)}, without ${second}'s ${later!.element}`;
}
