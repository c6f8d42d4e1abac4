import type { Extension } from '../setup.ts';
import { addInput, type TimedInput } from './inputs.ts';

/** Feeds a run the input that an earlier one got. A fork has it already. */
export function recordedInputs(inputs: TimedInput[]): Extension {
  return {
    attach(run) {
      if (!run.state.hasRecordedInput) inputs.forEach((input, sequence) => addInput(run, input, sequence));
      run.state.hasRecordedInput = true;
    },
  };
}
