import { present } from '../base/assert.ts';
import { UsageError } from '../base/errors.ts';
import { suggest } from '../base/suggest.ts';
import type { NodeSpec } from './scenario.ts';

export type NodeNames = readonly Pick<NodeSpec, 'id' | 'name' | 'workload' | 'isStandIn'>[];

export const nameAt = (index: number, nodes: NodeNames) => present(nodes[index], 'a node').name;

/** The index of the node with this name or `node_id`. A name is never all digits, so the two cannot clash. */
export function findNode(reference: string | number, nodes: NodeNames): number {
  const text = String(reference).trim();
  const isId = /^-?\d+$/.test(text);
  const index = nodes.findIndex((node) => (isId ? node.id === Number(text) : node.name === text));
  if (index >= 0) return index;
  if (isId) throw new UsageError(`no node has the id ${text}; use one of: ${nodes.map((node) => node.id).join(', ')}`);
  const names = nodes.map((node) => node.name);
  throw new UsageError(`no node is named "${text}"; ${suggest(text, names)}`);
}
