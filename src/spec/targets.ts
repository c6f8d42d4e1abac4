// How a file names the nodes that something applies to.

import { type Key, type Keys, optionalKey, refinedKey } from './keys.ts';
import { NODE, PORT, setOf } from './notations.ts';
import type { ConnectionFilter } from './scenario.ts';

const BY_NAME = optionalKey('node', NODE);
const BY_ID = optionalKey('node_id', NODE);

export const nodeList = (description: string) => setOf(NODE, description, 1);

export const OPTIONAL_TARGET: Key<number | undefined> = {
  ...BY_NAME,
  schemas: { ...BY_NAME.schemas, ...BY_ID.schemas },
  read(parent, context) {
    if (parent.get('node')) parent.get('node_id')?.fail('"node" and "node_id" mean the same; keep one');
    return BY_NAME.read(parent, context) ?? BY_ID.read(parent, context);
  },
};

export const TARGET = refinedKey(
  OPTIONAL_TARGET,
  (node, parent, { nodes }) => node ?? parent.fail(`"node" is missing; add it, as in "node": "${nodes[0]?.name}"`),
);

export function severalTargets(description: string): Key<number[]> {
  const several = optionalKey('nodes', nodeList(description));
  return {
    schemas: { ...TARGET.schemas, ...several.schemas },
    read(parent, context) {
      if (OPTIONAL_TARGET.read(parent, context) !== undefined) {
        parent.get('nodes')?.fail('give "node" or "nodes", not both');
      }
      return several.read(parent, context) ?? [TARGET.read(parent, context)];
    },
    write: ([only, ...more], context) =>
      only === undefined
        ? {}
        : more.length === 0
          ? TARGET.write(only, context)
          : several.write([only, ...more], context),
  };
}

export const CONNECTION_KEYS: Keys<ConnectionFilter> = { node: OPTIONAL_TARGET, port: optionalKey('port', PORT) };
