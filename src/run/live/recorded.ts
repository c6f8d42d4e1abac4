import type { Extension } from '../setup.ts';
import { scheduleInput, type TimedInput } from './inputs.ts';

/** Feeds a run the input that an earlier one got. */
export function recordedInputs(inputs: TimedInput[]): Extension {
  return { attach: (run) => inputs.forEach((input, sequence) => scheduleInput(run, input, sequence)) };
}
