// The names of nodes and hosts. Nodes' names are read first, since all other keys may refer to them.
import type { Field } from '../../spec/field.ts';
import { keyWithDefault } from '../../spec/keys.ts';
import type { NodeNames } from '../../spec/node-reference.ts';
import { mapSchema, oneOrMore } from '../../spec/notations.ts';
import type { Scenario } from '../../spec/scenario.ts';
import { nodeList } from '../../spec/targets.ts';

type WrittenNames = { node_id?: number; name?: string; workload?: boolean; stand_in?: boolean };

/** A node's name is also a file name in the run folder and a word in partition specs. */
function readHostName(field: Field<string>, taken: string[]): string {
  const name = field.value.trim();
  if (!/^[a-z\d][\w.-]{0,199}$/i.test(name) || /^[\d.]+$/.test(name)) {
    field.fail(`"${name}" is not a host name; use letters, digits, "-" and ".", and start with a letter`);
  }
  if (['localhost', ...taken].some((other) => other.toLowerCase() === name.toLowerCase())) {
    field.fail(`the host name "${name}" is taken; choose another`);
  }
  return name;
}

export function readNodeNames(file: Field<unknown>): NodeNames {
  const nodes: NodeNames[number][] = [];
  for (const [index, field] of (file as Field<{ nodes: WrittenNames[] }>).get('nodes').items().entries()) {
    const { node_id: id = index, workload = false, stand_in: isStandIn } = field.value;
    if (nodes.some((other) => other.id === id)) {
      (field.get('node_id') ?? field).fail(`two nodes have the id ${id}; give each its own "node_id"`);
    }
    const taken = nodes.map((other) => other.name);
    nodes.push({
      id,
      name: readHostName(field.get('name') ?? field.with(`node${id}`), taken),
      workload,
      ...(isStandIn && { isStandIn }),
    });
  }
  return nodes;
}

const TARGETS = oneOrMore(nodeList('Several nodes'));

export const HOSTS = keyWithDefault<Scenario['hosts']>(
  'hosts',
  {
    schema: mapSchema(TARGETS, 'More host names'),
    read(field, context) {
      const taken = context.nodes.map((node) => node.name);
      const hosts = field.entries().map(([key, targets]) => {
        const name = readHostName(key, taken);
        taken.push(name);
        return [name, TARGETS.read(targets, context)] as const;
      });
      return Object.fromEntries(hosts);
    },
    write: (hosts, context) =>
      Object.fromEntries(Object.entries(hosts).map(([name, targets]) => [name, TARGETS.write(targets, context)])),
  },
  {},
);
