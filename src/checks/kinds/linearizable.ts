import { type Keys, keyWithDefault, objectOf, optionalKey, requiredKey } from '../../spec/keys.ts';
import { nameAt } from '../../spec/node-reference.ts';
import { NODE, path, readPath, scalar, textSchema, whole, writePath } from '../../spec/notations.ts';
import { parseChoice } from '../../spec/values.ts';
import type { Check, Ending, Judgement } from '../check.ts';
import { checkLinearizability } from '../linearizability/check.ts';
import { describeCounterexample, shownOperations } from '../linearizability/counterexample.ts';
import { parseHistory } from '../linearizability/history.ts';
import { loadModel } from '../linearizability/load-model.ts';

interface LinearizableSpec {
  history: string;
  /** The node on whose disk the history is. */
  node: number;
  /** `register`, `kv`, or the absolute path of a module that exports `init` and `step`. */
  model: string;
  budgetSteps?: number;
}

const MODEL = scalar(
  textSchema('"register", "kv", or a module that exports init and step'),
  (model, context) => (/[./]/.test(model) ? readPath(model, context) : parseChoice(model, 'model', ['register', 'kv'])),
  (model, context) => (model.startsWith('/') ? writePath(model, context) : model),
);

const KEYS: Keys<LinearizableSpec> = {
  history: requiredKey('history', path('The JSON Lines file that a workload writes')),
  node: keyWithDefault('node', NODE, ({ nodes }, parent) => {
    const [only, another] = nodes.flatMap(({ workload }, index) => (workload ? index : []));
    return (
      (another === undefined ? only : undefined) ??
      parent.fail('it is unclear which node writes the history; add "node"')
    );
  }),
  model: requiredKey('model', MODEL),
  budgetSteps: optionalKey('budget', whole('Search steps before the verdict is "unknown"', 1, Number.MAX_SAFE_INTEGER)),
};

async function judgeHistory(
  { writer, ...spec }: LinearizableSpec & { writer: string },
  ending: Ending,
): Promise<Judgement> {
  if (ending.isDamaged(writer, spec.history)) {
    return { lacks: `a fault damaged ${spec.history}; keep power cuts and disk faults away from ${writer}` };
  }
  const text = ending.readFile(writer, spec.history);
  if (text === undefined) return { lacks: `the workload did not write ${spec.history}` };
  const model = await loadModel(ending.onHost(spec.model));
  const result = checkLinearizability(
    parseHistory(withoutTornLine(text), spec.history, model),
    model,
    spec.budgetSteps,
  );
  if (result.verdict === 'linearizable') return {};
  if (result.verdict === 'unknown') return { lacks: result.reason };
  const { counterexample } = result;
  const message = `no order of the calls explains the ${counterexample.operation.f} that ends on line ${counterexample.operation.returnLine}`;
  const details = describeCounterexample(counterexample);
  const operations = shownOperations(counterexample);
  return { failure: { atNs: ending.endNs, message, gist: 'no order', nodes: [], details, operations } };
}

/** The run can end in the middle of a line. Without it, that call has not begun or has not ended, and both are sound. */
function withoutTornLine(text: string): string {
  const lastLineStart = text.lastIndexOf('\n') + 1;
  try {
    JSON.parse(text.slice(lastLineStart));
    return text;
  } catch {
    return text.slice(0, lastLineStart);
  }
}

export const linearizable: Check<LinearizableSpec | undefined, LinearizableSpec & { writer: string }> = {
  key: optionalKey('linearizable', objectOf(KEYS, 'A recorded history is linearizable')),
  needs: ({ model }) => (model.startsWith('/') ? { module: model } : {}),
  start: (spec, nodes) => ({ ...spec, writer: nameAt(spec.node, nodes) }),
  end: judgeHistory,
};
