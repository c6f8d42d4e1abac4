// Judges the calls that workloads record: on a channel that no fault touches, or in a file.
import { defined, ifDefined } from '../../base/defined.ts';
import { objectOf, optionalKey, refinedKey, requiredKey } from '../../spec/keys.ts';
import { nameAt } from '../../spec/node-reference.ts';
import {
  eitherSchema,
  NODE,
  type Notation,
  oneOf,
  path,
  readPath,
  refined,
  scalar,
  textSchema,
  whole,
  writePath,
} from '../../spec/notations.ts';
import { parseChoice } from '../../spec/values.ts';
import type { Check, Ending, Judgement } from '../check.ts';
import {
  type CheckerSpec,
  isModulePath,
  ISOLATION_NEEDS_LISTS,
  loadChecker,
  MODEL_NAMES,
} from '../history/load-checker.ts';
import { parseHistory } from '../history/operations.ts';
import { ISOLATIONS } from '../list-append/list-append.ts';

interface HistorySpec extends CheckerSpec {
  file?: string;
  /** The node on whose disk the file is. */
  node?: number;
}

interface History {
  spec: HistorySpec;
  writer: string | undefined;
  lines: string[];
  timesNs: number[];
}

const MODEL = scalar(
  textSchema(`${MODEL_NAMES.join(', ')}, or a module that exports init and step`),
  (model, context) => (isModulePath(model) ? readPath(model, context) : parseChoice(model, 'model', MODEL_NAMES)),
  (model, context) => (model.startsWith('/') ? writePath(model, context) : model),
);

function notationWith(fileKey: string): Notation<HistorySpec> {
  const file = optionalKey(fileKey, path('A file that a workload writes. Without it, the calls that guests record'));
  const node = refinedKey(optionalKey('node', NODE), (given, parent, { nodes }) => {
    if (given !== undefined || !parent.get(fileKey)) return given;
    const [only, another] = nodes.flatMap(({ workload }, index) => (workload ? index : []));
    return (
      (another === undefined ? only : undefined) ??
      parent.fail('it is unclear which node writes the history; add "node"')
    );
  });
  const settings = objectOf<HistorySpec>(
    {
      file,
      node,
      model: requiredKey('model', MODEL),
      isolation: optionalKey(
        'isolation',
        oneOf('isolation level', ISOLATIONS, 'For list-append. By default serializable'),
      ),
      budgetSteps: optionalKey(
        'budget',
        whole('Search steps before the verdict is "unknown"', 1, Number.MAX_SAFE_INTEGER),
      ),
    },
    'What recorded calls must amount to',
  );
  const checked = refined(settings, (spec, field) =>
    spec.isolation && spec.model !== 'list-append' ? field.fail(ISOLATION_NEEDS_LISTS) : spec,
  );
  return {
    ...checked,
    schema: eitherSchema(MODEL.schema, checked.schema),
    read: (field, context) =>
      typeof field.value === 'string' ? { model: MODEL.read(field, context) } : checked.read(field, context),
  };
}

/** The run can end in the middle of a line. Without it, that call has not begun or has not ended, and both are sound. */
function withoutTornLine(text: string): string {
  const lastLineStart = text.lastIndexOf('\n') + 1;
  try {
    if (/^\s*\{\s*"/.test(text)) JSON.parse(text.slice(lastLineStart));
    return text;
  } catch {
    return text.slice(0, lastLineStart);
  }
}

async function judgeHistory({ spec, writer = '', lines, timesNs }: History, ending: Ending): Promise<Judgement> {
  const { file } = spec;
  if (file && ending.isDamaged(writer, file)) {
    return { lacks: `a fault damaged ${file}; record calls with "weft/record", which no fault touches` };
  }
  const text = file ? ending.readFile(writer, file) : lines.join('\n');
  if (text === undefined) return { lacks: `the workload did not write ${file}` };
  if (!file && lines.length === 0) {
    return { lacks: 'no guest recorded a call; use "weft/record", or write to $WEFT_HISTORY' };
  }
  const checker = await loadChecker({ ...spec, model: ending.onHost(spec.model) });
  const {
    flaws,
    caveat,
    lacks = caveat,
  } = checker.judge(parseHistory(withoutTornLine(text), file ?? 'the recorded history', checker));
  const timeOf = (line = 0) => timesNs[line - 1];
  const failures = flaws.map(({ name, message, details, operations }) => ({
    atNs: ending.endNs,
    message,
    gist: name.replace(/\d/, (digit) => ` ${['zero', 'one', 'two'][Number(digit)]} `),
    nodes: [],
    details,
    operations: operations.map((shown) =>
      defined({ ...shown, invoke_ns: timeOf(shown.invoke_line), return_ns: timeOf(shown.return_line) }),
    ),
  }));
  return { failures, lacks };
}

function checkNamed(name: string, fileKey: string): Check<HistorySpec | undefined, History> {
  return {
    key: optionalKey(name, notationWith(fileKey)),
    needs: ({ model, file }) => ({ module: model.startsWith('/') ? model : undefined, channel: file === undefined }),
    start: (spec, nodes) => ({
      spec,
      writer: ifDefined(spec.node, (node) => nameAt(node, nodes)),
      lines: [],
      timesNs: [],
    }),
    line({ spec, lines, timesNs }, { stream, text, atNs, isUnfinished }) {
      if (spec.file || stream !== 'assertions' || isUnfinished || text.includes('"antithesis_') || text.trim() === '') {
        return [];
      }
      lines.push(text);
      timesNs.push(Number(atNs));
      return [];
    },
    end: judgeHistory,
  };
}

export const history = checkNamed('history', 'file');
export const linearizable = checkNamed('linearizable', 'history');
