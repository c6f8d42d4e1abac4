import type { Extension } from '../setup.ts';
import { addInput, type TimedInput } from './inputs.ts';

/** Feeds a run the input that an earlier one got. */
export function recordedInputs(inputs: TimedInput[]): Extension {
  return { attach: (run) => inputs.forEach((input, sequence) => addInput(run, input, sequence)) };
}
