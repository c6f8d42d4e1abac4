import type { NodeView, Round } from '../../types/checks.d.ts';

export type Quorum = 'majority' | '2f+1' | number;

function quorumSize(quorum: Quorum, nodeCount: number): number {
  if (quorum === 'majority') return Math.floor(nodeCount / 2) + 1;
  // All but the f that may fail. That is 2f+1 when there are 3f+1 nodes, and what such protocols need otherwise.
  return quorum === '2f+1' ? nodeCount - Math.floor((nodeCount - 1) / 3) : quorum;
}

/**
 * A quorum of nodes that are up, include `member` and all reach each other. The search is greedy: under a tangle of
 * one-way cuts it can miss a quorum, which excuses a stall but never invents one.
 */
export function quorumAround(member: NodeView, round: Round, quorum: Quorum): NodeView[] | undefined {
  if (!member.isUp) return undefined;
  const group = [member];
  const leastCutFirst = round.nodes.toSorted((a, b) => a.cutFrom.length - b.cutFrom.length);
  for (const node of leastCutFirst) {
    if (node !== member && node.isUp && group.every((other) => areConnected(node, other))) group.push(node);
  }
  return group.length >= quorumSize(quorum, round.nodes.length) ? group : undefined;
}

function areConnected(a: NodeView, b: NodeView): boolean {
  return !a.cutFrom.includes(b.name) && !b.cutFrom.includes(a.name);
}
