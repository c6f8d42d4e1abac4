import { isAbsolute, resolve } from 'node:path';
import { present } from '../../base/assert.ts';
import { DISK_KEYS } from '../../spec/conditions.ts';
import { DEFAULT_DISK_MODEL } from '../../spec/defaults.ts';
import { formatDuration } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import { type Key, type Keys, keyWithDefault, objectOf, optionalKey, type WrittenObject } from '../../spec/keys.ts';
import { nameAt } from '../../spec/node-reference.ts';
import {
  type Context,
  delay,
  listOf,
  mapSchema,
  NODE,
  type Notation,
  offset,
  readPath,
  refined,
  text,
  truth,
  whole,
  WORD,
  writePath,
} from '../../spec/notations.ts';
import type { NodeSpec } from '../../spec/scenario.ts';
import { AWAITED, CONTAINER_KEYS } from './container.ts';

const MOST_NODES = 250;
export const NODES_HINT = 'The machines, such as [{ "program": "node", "args": ["app.js"] }]';

type WrittenNode = Omit<NodeSpec, 'id' | 'name' | 'skewNs' | 'disk'> & Partial<Pick<NodeSpec, 'id' | 'name'>>;

const ENVIRONMENT: Notation<Record<string, string>> = {
  schema: mapSchema(WORD, 'Environment variables'),
  read(field, context) {
    const variables = field.entries().map(([name, value]) => {
      if (!/^[^=\0]+$/.test(name.value)) name.fail(`"${name.value}" cannot name a variable; write "NAME": "value"`);
      return [name.value, WORD.read(value, context)] as const;
    });
    return Object.fromEntries(variables);
  },
  write: (variables) => variables,
};

const NODE_KEYS: Keys<WrittenNode> = {
  id: optionalKey('node_id', whole('Its number; by default its position', 0)),
  name: optionalKey('name', text('Its host name')),
  program: keyWithDefault('program', text('The program to run, such as "node"'), (_, node) =>
    node.get('image')
      ? ''
      : node.fail('"program" is missing; add it (the program to run, such as "node"), or an "image"'),
  ),
  args: keyWithDefault('args', listOf(WORD, 'Its arguments, such as ["server.js"]'), []),
  env: keyWithDefault('env', ENVIRONMENT, {}),
  cwd: keyWithDefault('cwd', text('Its working directory'), '.'),
  workload: keyWithDefault('workload', truth('It drives and judges the run'), false),
  startAfter: keyWithDefault(
    'start_after',
    listOf(AWAITED, 'Nodes that must be ready or ports that must listen, such as ["db:6379"]'),
    [],
  ),
  restartNs: optionalKey('restart', delay('The delay before it starts again after dying by itself')),
  ...CONTAINER_KEYS,
};

const isRelativePath = (program: string) => program.includes('/') && !isAbsolute(program);

/** Beside an absolute `cwd` the program stays as written, which is how a `weft-exec` schedule keeps its argv[0]. */
function withPathsRead(
  { program, cwd, ...node }: WrittenNode,
  field: Field<WrittenObject>,
  context: Context,
): WrittenNode {
  if (node.image) return { ...node, program, cwd: resolve('/', cwd) };
  field.get('user')?.fail('only a node with an "image" has users to choose from; remove this');
  const isResolved = isRelativePath(program) && !isAbsolute(cwd);
  return { ...node, program: isResolved ? readPath(program, context) : program, cwd: readPath(cwd, context) };
}

function withPathsWritten({ program, ...node }: WrittenNode, context: Context): WrittenNode {
  if (node.image ?? node.mounts) return { ...node, program };
  const cwd = isRelativePath(program) ? node.cwd : writePath(node.cwd, context);
  const canMove = !isAbsolute(cwd) && isAbsolute(program) && resolve(program) === program;
  return { ...node, program: canMove ? writePath(program, context) : program, cwd };
}

const NODE_LIST = listOf(
  refined(objectOf(NODE_KEYS, 'One simulated machine'), withPathsRead, withPathsWritten),
  NODES_HINT,
  1,
);
const DISK = objectOf(DISK_KEYS);
const SKEW = offset('The offset');

/** Reads a map keyed by node, in which "*" is shared by all. Gives what applies to a node, its own value last. */
function byNode<Value>(map: Field<unknown> | undefined, notation: Notation<Value>, context: Context) {
  const values = new Map<number | '*', Value>();
  for (const [key, value] of map?.entries() ?? []) {
    const node = key.value === '*' ? '*' : NODE.read(key, context);
    if (node !== '*' && values.has(node)) key.fail(`${nameAt(node, context.nodes)} is given twice; keep one`);
    values.set(node, notation.read(value, context));
  }
  return (node: number) => ({ shared: values.get('*'), own: values.get(node) });
}

function refuseStartCycles(nodes: NodeSpec[], fields: Field<WrittenObject>[]): void {
  const startable = new Set<number>();
  function visit(index: number, waiting: number[]): void {
    if (startable.has(index)) return;
    if (waiting.includes(index)) {
      const cycle = [...waiting.slice(waiting.indexOf(index)), index].map((node) => nameAt(node, nodes));
      fields[index]?.get('start_after')?.fail(`${cycle.join(' waits for ')}, so it never starts; remove one wait`);
    }
    for (const { node } of nodes[index]?.startAfter ?? []) visit(node, [...waiting, index]);
    startable.add(index);
  }
  for (const index of nodes.keys()) visit(index, []);
}

/** A file gives the nodes' disks and clocks in maps of their own. */
export const NODES: Key<NodeSpec[]> = {
  schemas: {
    nodes: { ...NODE_LIST.schema, maxItems: MOST_NODES },
    filesystem: mapSchema(DISK, 'Disk settings by node, or "*" for all'),
    time_skew: mapSchema(SKEW, 'Wall-clock offsets by node, or "*" for all'),
  },
  read(file, context) {
    const list = file.get('nodes') as Field<WrittenObject[]>;
    const skewOf = byNode(file.get('time_skew'), SKEW, context);
    const diskOf = byNode(file.get('filesystem'), DISK, context);
    const nodes = NODE_LIST.read(list, context).map((node, index) => ({
      ...node,
      ...present(context.nodes[index], 'a node'),
      skewNs: skewOf(index).own ?? skewOf(index).shared ?? 0n,
      disk: { model: DEFAULT_DISK_MODEL, ...diskOf(index).shared, ...diskOf(index).own },
    }));
    refuseStartCycles(nodes, list.items());
    return nodes;
  },
  write: (nodes, context) => ({
    nodes: NODE_LIST.write(nodes, context),
    filesystem: Object.fromEntries(nodes.map(({ name, disk }) => [name, DISK.write(disk, context)])),
    time_skew: Object.fromEntries(
      nodes.flatMap(({ name, skewNs }) => (skewNs ? [[name, formatDuration(skewNs)]] : [])),
    ),
  }),
};
