import { isAbsolute, resolve } from 'node:path';
import { defined } from '../../base/defined.ts';
import { DISK_KEYS } from '../../spec/conditions.ts';
import { DEFAULT_DISK_MODEL } from '../../spec/defaults.ts';
import { parseDelay, parseOffset } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import { readKeys, type WrittenObject } from '../../spec/keys.ts';
import type { NodeNames } from '../../spec/node-reference.ts';
import type { NodeSpec } from '../../spec/scenario.ts';
import { readNode } from '../../spec/targets.ts';
import type { NodeFile, ScenarioFile } from '../format/scenario.ts';
import { readByNode } from './by-node.ts';
import { readNodeNames } from './names.ts';

export function readNodes(file: Field<ScenarioFile>, baseDir: string): NodeSpec[] {
  const fields = file.get('nodes').items();
  const names = readNodeNames(fields);
  const skews = readByNode(file.get('time_skew'), names);
  const disks = readByNode(file.get('filesystem'), names);
  const readDisk = (field?: Field<WrittenObject>) => field && readKeys(DISK_KEYS, field, names);
  const nodes = fields.map((field, index): NodeSpec =>
    defined({
      ...names[index]!,
      program: readProgram(field.value, baseDir),
      args: field.value.args?.map(String) ?? [],
      env: readEnvironment(field),
      cwd: resolve(baseDir, field.value.cwd ?? '.'),
      workload: field.value.workload ?? false,
      startAfter: (field.get('start_after')?.items() ?? []).map((item) => readListener(item, names)),
      restartNs: field.get('restart')?.read(parseDelay),
      skewNs: (skews.own.get(index) ?? skews.shared)?.read(parseOffset) ?? 0n,
      disk: { model: DEFAULT_DISK_MODEL, ...readDisk(disks.shared), ...readDisk(disks.own.get(index)) },
    }),
  );
  refuseStartCycles(nodes, fields);
  return nodes;
}

/** Beside an absolute `cwd` the program stays as written, which is how a `weft-exec` schedule keeps its argv[0]. */
function readProgram({ program, cwd = '.' }: NodeFile, baseDir: string): string {
  return !program.includes('/') || isAbsolute(program) || isAbsolute(cwd) ? program : resolve(baseDir, program);
}

function readEnvironment(node: Field<NodeFile>): Record<string, string> {
  const variables = (node.get('env')?.entries() ?? []).map(([name, { value }]) => {
    if (!/^[^=\0]+$/.test(name.value)) name.fail(`"${name.value}" cannot name a variable; write "NAME": "value"`);
    return [name.value, String(value)] as const;
  });
  return Object.fromEntries(variables);
}

function readListener(field: Field<string>, names: NodeNames): NodeSpec['startAfter'][number] {
  const [, host = '', digits] = /^(.+):\s*(\d+)\s*$/.exec(field.value) ?? [];
  const port = Number(digits);
  if (!(port >= 1 && port <= 65535)) field.fail(`"${field.value}" is not a node and a port; write it like "db:6379"`);
  return { node: readNode(field.with(host), names), port };
}

function refuseStartCycles(nodes: NodeSpec[], fields: Field<NodeFile>[]): void {
  const startable = new Set<number>();
  function visit(index: number, waiting: number[]): void {
    if (startable.has(index)) return;
    if (waiting.includes(index)) {
      const cycle = [...waiting.slice(waiting.indexOf(index)), index].map((node) => nodes[node]!.name);
      fields[index]!.get('start_after')!.fail(`${cycle.join(' waits for ')}, so it never starts; remove one wait`);
    }
    for (const { node } of nodes[index]!.startAfter) visit(node, [...waiting, index]);
    startable.add(index);
  }
  for (const index of nodes.keys()) visit(index, []);
}
