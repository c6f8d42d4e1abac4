import { join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { FILES } from '../../run/folder/layout.ts';
import { readRunFolder } from '../../run/folder/reader.ts';
import { kindNames, recordFormatter } from '../../run/folder/trace-text.ts';
import { readTrace } from '../../run/folder/trace.ts';
import { parseDelay } from '../../scenario/duration.ts';
import { findNode } from '../../scenario/node-reference.ts';
import { NEVER } from '../../timeline/time.ts';
import { parseOption } from '../../scenario/options.ts';
import { EXIT, print } from '../output.ts';

const LINES_AT_ONCE = 1000;

function findKind(name: string): number[] {
  const kinds = [...kindNames()].filter(([, known]) => known === name).map(([kind]) => kind);
  if (kinds.length === 0)
    throw new UsageError(`"${name}" is neither a syscall nor start, exit, signal, fault, heal or input`);
  return kinds;
}

export function traceCommand(
  path: string,
  options: { node?: string[]; kind?: string[]; from?: string; to?: string },
): number {
  const { folder, schedule, result } = readRunFolder(path);
  const each = <Value>(name: 'node' | 'kind', find: (word: string) => Value) =>
    options[name]?.flatMap((list) => list.split(',')).map((word) => parseOption(name, word.trim(), find)!);
  const [nodes, kinds] = [each('node', (word) => findNode(word, schedule.nodes)), each('kind', findKind)?.flat()];
  const [fromNs = 0n, toNs = NEVER] = [
    parseOption('from', options.from, parseDelay),
    parseOption('to', options.to, parseDelay),
  ];
  const format = recordFormatter(
    schedule,
    result.firings.map(({ id }) => id),
  );

  const lines: string[] = [];
  let expected = 0;
  for (const record of readTrace(join(folder, FILES.trace))) {
    if (record.index !== expected && record.atNs >= fromNs)
      lines.push(`(the trace leaves out ${record.index - expected} events here)`);
    expected = record.index + 1;
    if (record.atNs > toNs) break;
    if (record.atNs < fromNs || nodes?.includes(record.node) === false || kinds?.includes(record.kind) === false)
      continue;
    if (lines.push(format(record)) >= LINES_AT_ONCE && !print(...lines.splice(0))) break;
  }
  print(...lines);
  return EXIT.passed;
}
