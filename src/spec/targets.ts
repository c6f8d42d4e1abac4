// How a file names the nodes that something applies to.
import type { Field } from './field.ts';
import { type Key, type Keys, optionalKey } from './keys.ts';
import { findNode, type NodeNames } from './node-reference.ts';
import { NODE, PORT } from './notations.ts';
import type { ConnectionFilter } from './scenario.ts';

type Reference = string | number;

export function readNode(field: Field<Reference>, nodes: NodeNames): number {
  return field.read((reference) => findNode(reference, nodes));
}

export function readNodeList(field: Field<Reference | Reference[]>, nodes: NodeNames): number[] {
  return [...new Set(field.items().map((item) => readNode(item, nodes)))];
}

const BY_NAME = optionalKey('node', NODE);
const BY_ID = optionalKey('node_id', NODE);

export const OPTIONAL_TARGET: Key<number | undefined> = {
  ...BY_NAME,
  schemas: { ...BY_NAME.schemas, ...BY_ID.schemas },
  read(parent, nodes) {
    if (parent.get('node')) parent.get('node_id')?.fail('"node" and "node_id" mean the same; keep one');
    return BY_NAME.read(parent, nodes) ?? BY_ID.read(parent, nodes);
  },
};

export const TARGET: Key<number> = {
  ...OPTIONAL_TARGET,
  read: (parent, nodes) =>
    OPTIONAL_TARGET.read(parent, nodes) ?? parent.fail(`"node" is missing; add it, as in "node": "${nodes[0]?.name}"`),
};

export function severalTargets(description: string): Key<number[]> {
  return {
    schemas: { ...TARGET.schemas, nodes: { type: 'array', items: NODE.schema, minItems: 1, description } },
    read(parent, nodes) {
      const several = parent.get('nodes') as Field<Reference[]> | undefined;
      if (!several) return [TARGET.read(parent, nodes)];
      if (OPTIONAL_TARGET.read(parent, nodes) !== undefined) several.fail('give "node" or "nodes", not both');
      return readNodeList(several, nodes);
    },
    write: (targets, nodes) =>
      targets.length === 1
        ? TARGET.write(targets[0]!, nodes)
        : { nodes: targets.map((target) => NODE.format(target, nodes)) },
  };
}

export const CONNECTION_KEYS: Keys<ConnectionFilter> = { node: OPTIONAL_TARGET, port: optionalKey('port', PORT) };
