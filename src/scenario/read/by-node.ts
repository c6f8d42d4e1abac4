import type { Field } from '../../spec/field.ts';
import type { NodeNames } from '../../spec/node-reference.ts';
import { readNode } from '../../spec/targets.ts';

/** A map keyed by node, in which "*" is shared by all. */
export function readByNode<Value>(field: Field<Record<string, Value>> | undefined, nodes: NodeNames) {
  const own = new Map<number, Field<Value>>();
  let shared: Field<Value> | undefined;
  for (const [key, value] of field?.entries() ?? []) {
    if (key.value === '*') {
      shared = value;
      continue;
    }
    const node = readNode(key, nodes);
    if (own.has(node)) key.fail(`${nodes[node]!.name} is given twice; keep one`);
    own.set(node, value);
  }
  return { own, shared };
}
