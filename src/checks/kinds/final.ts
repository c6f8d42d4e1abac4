import { type Keys, keyWithDefault, objectOf, optionalKey, requiredKey } from '../../spec/keys.ts';
import { positiveDelay } from '../../spec/notations.ts';
import { MINUTE } from '../../timeline/time.ts';
import type { Check, CommandResult } from '../check.ts';
import { COMMAND } from '../notations.ts';

interface FinalSpec {
  command: string[];
  timeoutNs: bigint;
}

const KEYS: Keys<FinalSpec> = {
  command: requiredKey('command', COMMAND),
  timeoutNs: keyWithDefault('timeout', positiveDelay('How long it may take'), MINUTE),
};

export const final: Check<FinalSpec | undefined, FinalSpec & { result?: CommandResult }> = {
  key: optionalKey('final', objectOf(KEYS, 'A command that must succeed at the end')),
  needs: ({ command }) => ({ command }),
  start: (spec) => ({ ...spec }),
  async ask(state, ending) {
    state.result = await ending.runCommand(state.command, state.timeoutNs);
  },
  end({ command, result }, { endNs }) {
    if (!result) return { lacks: 'the command did not run' };
    if (result.status === 0) return {};
    const message = `${command.join(' ')} ${result.status === undefined ? 'timed out' : `exited with status ${result.status}`}`;
    return {
      failures: [{ atNs: endNs, message, nodes: [], details: result.output.split('\n').filter(Boolean).slice(-10) }],
    };
  },
};
