import { join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../base/exit-status.ts';
import { describeSubject, findSubjects, keyOf } from '../../explain/subjects.ts';
import { FILES } from '../../folder/layout.ts';
import { readRunFolder } from '../../folder/reader.ts';
import { openStoredRun } from '../../folder/stored.ts';
import { readTrace } from '../../folder/trace.ts';
import { kindNames, recordFormatter } from '../../folder/trace-text.ts';
import { parseOption } from '../../scenario/parse-option.ts';
import { parseDelay } from '../../spec/duration.ts';
import { findNode } from '../../spec/node-reference.ts';
import type { TraceRecord } from '../../timeline/digest.ts';
import { NEVER } from '../../timeline/time.ts';
import { defineCommand } from '../command.ts';
import { flag, RUN, text, texts } from '../options.ts';
import { print, printable, say } from '../output.ts';

const LINES_AT_ONCE = 1000;

function findKind(name: string): number[] {
  const kinds = [...kindNames()].filter(([, known]) => known === name).map(([kind]) => kind);
  if (kinds.length === 0) {
    throw new UsageError(`"${name}" is neither a syscall nor start, exit, signal, fault, heal or input`);
  }
  return kinds;
}

async function subjectsIn(path: string, fromNs: bigint, toNs: bigint) {
  const stored = openStoredRun(path, { notice: say });
  const [change] = stored.changes;
  if (change === undefined) return findSubjects(stored, fromNs, toNs);
  say(printable(`paths and peers need the same run again, and ${change}`));
  return undefined;
}

export const traceCommand = defineCommand({
  syntax: 'trace <run>',
  summary: "Print a run's calls, signals and faults",
  accepts: {
    ...RUN,
    node: texts('Only this node'),
    kind: texts('Only these kinds: syscall names, start, exit, signal, fault, heal, input'),
    from: text('Only from this virtual time'),
    to: text('Only up to this virtual time'),
    bare: flag('Run nothing, and so show no paths, peers or requests'),
    json: flag('One JSON object on each line'),
  },
  examples: [['weft trace found/failure --node db --kind fsync,rename --from 2s']],
  async perform({ run: path, ...options }) {
    const { folder, schedule, result } = readRunFolder(path);
    const each = <Value>(name: 'node' | 'kind', find: (word: string) => Value) =>
      options[name]?.flatMap((list) => list.split(',')).map((word) => parseOption(name, word.trim(), find)!);
    const nodes = each('node', (word) => findNode(word, schedule.nodes));
    const kinds = each('kind', findKind)?.flat();
    const fromNs = parseOption('from', options.from, parseDelay) ?? 0n;
    const toNs = parseOption('to', options.to, parseDelay) ?? NEVER;
    const firedIds = result.firings.map(({ id }) => id);
    const format = recordFormatter(schedule, firedIds);

    const subjects = options.bare ? undefined : await subjectsIn(path, fromNs, toNs);
    const names = kindNames();
    function lineOf(record: TraceRecord): string {
      const subject = subjects?.get(keyOf(record));
      const text = format(record, subject && describeSubject(subject));
      if (!options.json) return printable(text);
      const { atNs, node, tid: thread, kind, arg, result } = record;
      return JSON.stringify({
        at_ns: `${atNs}`,
        node: schedule.nodes[node]?.name,
        thread,
        kind: names.get(kind),
        arg,
        result,
        ...subject,
        text,
      });
    }

    const lines: string[] = [];
    let expected = 0;
    for (const record of readTrace(join(folder, FILES.trace))) {
      if (record.index !== expected && record.atNs >= fromNs) {
        const count = record.index - expected;
        lines.push(options.json ? JSON.stringify({ left_out: count }) : `(the trace leaves out ${count} events here)`);
      }
      expected = record.index + 1;
      if (record.atNs > toNs) break;
      if (record.atNs < fromNs || nodes?.includes(record.node) === false || kinds?.includes(record.kind) === false) {
        continue;
      }
      if (lines.push(lineOf(record)) >= LINES_AT_ONCE && !print(...lines.splice(0))) break;
    }
    print(...lines);
    return EXIT.passed;
  },
});
