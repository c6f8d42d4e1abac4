// Dependencies between transactions, and the search for a short cycle of them.

/** Write after write, read of a write, write after a read, and an end before a start. `via` leaves a helper node. */
export const EDGES = { ww: 1, wr: 2, rw: 4, realtime: 8, via: 16 };

export interface Edge<Reason> {
  from: number;
  to: number;
  kind: number;
  reason: Reason;
}

/** By node: the edges that leave it. */
export type Graph<Reason> = Edge<Reason>[][];

/** Edges looked at, after which the shortest cycle so far will do. */
const SEARCH_BUDGET = 3_000_000;

/** Tarjan's strongly connected components, without recursion. Gives each node the number of its own. */
function componentsOf(graph: Graph<unknown>, kinds: number): Int32Array {
  const [order, lowest, component, nextEdge] = [0, 0, -1, 0].map((value) =>
    new Int32Array(graph.length).fill(value),
  ) as [Int32Array, Int32Array, Int32Array, Int32Array];
  const open: number[] = [];
  let count = 0;
  for (let root = 0; root < graph.length; root++) {
    for (const path = order[root] ? [] : [root]; path.length > 0;) {
      const node = path.at(-1)!;
      if (!order[node]) {
        order[node] = lowest[node] = ++count;
        open.push(node);
      }
      const edge = graph[node]![nextEdge[node]!];
      if (edge && edge.kind & kinds && !order[edge.to]) {
        path.push(edge.to);
      } else if (edge) {
        nextEdge[node]!++;
        if (edge.kind & kinds && component[edge.to]! < 0) lowest[node] = Math.min(lowest[node]!, lowest[edge.to]!);
      } else {
        path.pop();
        while (lowest[node] === order[node] && component[node]! < 0) component[open.pop()!] = node;
      }
    }
  }
  return component;
}

export interface Wanted<Reason> {
  /** The cycle has an edge of one of these kinds, and all its others are of those. */
  first: number;
  rest: number;
  accepts?: (cycle: Edge<Reason>[]) => boolean;
}

/** If `rest` includes `first` and nothing else is asked, it finds one whenever there is one. */
export function shortestCycle<Reason>(
  graph: Graph<Reason>,
  { first, rest, accepts }: Wanted<Reason>,
): Edge<Reason>[] | undefined {
  const component = componentsOf(graph, first | rest);
  const isInside = ({ from, to }: Edge<Reason>) => component[from] === component[to];
  let best: Edge<Reason>[] | undefined;
  let budget = SEARCH_BUDGET;

  function close(start: Edge<Reason>): Edge<Reason>[] | undefined {
    const arrivals = new Map([[start.to, start]]);
    let frontier = [start.to];
    for (
      let length = 2;
      length < (best?.length ?? Infinity) && frontier.length > 0 && !arrivals.has(start.from);
      length++
    ) {
      const next: number[] = [];
      for (const node of frontier) {
        budget -= 1 + graph[node]!.length;
        for (const edge of graph[node]!) {
          if (!(edge.kind & rest) || !isInside(edge) || arrivals.has(edge.to)) continue;
          arrivals.set(edge.to, edge);
          next.push(edge.to);
        }
      }
      frontier = next;
    }
    const cycle: Edge<Reason>[] = [];
    for (let edge = arrivals.get(start.from); edge; edge = edge === start ? undefined : arrivals.get(edge.from)) {
      cycle.push(edge);
    }
    return cycle.length > 0 ? cycle.reverse() : undefined;
  }

  for (const edges of graph) {
    for (const edge of edges) {
      if (budget < 0 || best?.length === 2) return best;
      const cycle = edge.kind & first && isInside(edge) ? close(edge) : undefined;
      if (cycle && (accepts?.(cycle) ?? true)) best = cycle;
    }
  }
  return best;
}

/** A cycle here is one there in which no `rw` follows another. Each node is doubled by whether an `rw` led to it. */
export function withoutAdjacentAntiDependencies<Reason>(graph: Graph<Reason>): Graph<Edge<Reason>> {
  return graph.flatMap((edges, node) =>
    [0, 1].map((cameByRw) =>
      edges.flatMap((edge) => {
        const goesByRw = edge.kind === EDGES.via ? cameByRw : Number(edge.kind === EDGES.rw);
        return cameByRw && edge.kind === EDGES.rw
          ? []
          : { from: 2 * node + cameByRw, to: 2 * edge.to + goesByRw, kind: edge.kind, reason: edge };
      }),
    ),
  );
}
