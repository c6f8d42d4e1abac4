import type { Field } from '../../spec/field.ts';
import type { NodeNames } from '../../spec/node-reference.ts';
import { readNodeList } from '../../spec/targets.ts';
import type { NodeFile, ScenarioFile } from '../format/scenario.ts';

export function readNodeNames(fields: Field<NodeFile>[]): NodeNames {
  const nodes: NodeNames[number][] = [];
  for (const [index, field] of fields.entries()) {
    const id = field.value.node_id ?? index;
    if (nodes.some((other) => other.id === id)) {
      (field.get('node_id') ?? field).fail(`two nodes have the id ${id}; give each its own "node_id"`);
    }
    const taken = nodes.map((other) => other.name);
    nodes.push({ id, name: readHostName(field.get('name') ?? field.with(`node${id}`), taken) });
  }
  return nodes;
}

export function readHosts(file: Field<ScenarioFile>, nodes: NodeNames): Record<string, number[]> {
  const taken = nodes.map((node) => node.name);
  const hosts = (file.get('hosts')?.entries() ?? []).map(([key, targets]) => {
    const name = readHostName(key, taken);
    taken.push(name);
    return [name, readNodeList(targets, nodes)] as const;
  });
  return Object.fromEntries(hosts);
}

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
