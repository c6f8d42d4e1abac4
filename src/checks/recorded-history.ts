import type { LinearizableSpec } from '../spec/checks.ts';
import type { Judgement } from './failure.ts';
import { checkLinearizability } from './linearizability/check.ts';
import { describeCounterexample, shownOperations } from './linearizability/counterexample.ts';
import { parseHistory } from './linearizability/history.ts';
import { loadModel } from './linearizability/load-model.ts';

/** Judges the history that a workload left behind. */
export async function judgeHistory(spec: LinearizableSpec, text: string | undefined, atNs: bigint): Promise<Judgement> {
  if (text === undefined) return { lacks: `the workload did not write ${spec.history}` };
  const model = await loadModel(spec.model);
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
  return { failure: { check: 'linearizable', atNs, message, gist: 'no order', nodes: [], details, operations } };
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
