import { parseLinks } from '../links.ts';
import { findNode, type NodeNames } from '../node-reference.ts';
import type { Links } from '../scenario.ts';
import type { Field } from './field.ts';

type Reference = string | number;
type Target = Field<{ node?: Reference; node_id?: Reference }>;

export function readNode(field: Field<Reference>, nodes: NodeNames): number {
  return field.read((reference) => findNode(reference, nodes));
}

export function readNodeList(field: Field<Reference | Reference[]>, nodes: NodeNames): number[] {
  return [...new Set(field.items().map((item) => readNode(item, nodes)))];
}

export function readOptionalTarget(field: Target, nodes: NodeNames): number | undefined {
  const [byName, byId] = [field.get('node'), field.get('node_id')];
  if (byName && byId) byId.fail('"node" and "node_id" mean the same; keep one');
  const reference = byName ?? byId;
  return reference && readNode(reference, nodes);
}

export function readTarget(field: Target, nodes: NodeNames): number {
  return readOptionalTarget(field, nodes) ?? field.fail(`"node" is missing; add it, as in "node": "${nodes[0]?.name}"`);
}

export function readLinks(field: Field<string> | undefined, nodes: NodeNames): Links | undefined {
  return field?.read((spec) => parseLinks(spec, nodes));
}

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
