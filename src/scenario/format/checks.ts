import { type Static, Type } from '@sinclair/typebox';
import { CHECK_NAMES } from '../../spec/checks.ts';
import { choice, either, flag, list, node, object, optional, port, text, time, whole, word } from './parts.ts';

const pointer = (what: string) => Type.String({ description: `${what}, as a JSON Pointer such as "/height"` });
const tuple = (what: string) => either(pointer(what), list(pointer('One part of a tuple'), what, 1));
const command = list(word, 'A program and its arguments', 1);
const progress = tuple('The marker that grows as the cluster works');

const safety = object(
  {
    each: optional(pointer('A list or an object whose items hold the keys and values')),
    key: optional(tuple('What the nodes report on')),
    value: pointer('What they must agree on'),
  },
  'No two reports give one key different values',
);

export const checksFormat = object(
  {
    sample: optional(
      object(
        {
          http: optional(object({ port, path: optional(text('The path to GET, such as "/status"')) })),
          command: optional(command),
          nodes: optional(list(node, 'The nodes to sample', 1)),
          every: optional(time('The time between samples')),
          timeout: optional(time('How long a node has to answer')),
        },
        'How the observer asks each node for its state',
      ),
    ),
    safety: optional(either(safety, list(safety, 'Several safety checks'))),
    liveness: optional(
      object(
        {
          progress,
          within: time('The longest stall'),
          quorum: optional(either(text('"majority", "2f+1" or a number'), whole('A number of nodes', 1))),
          genesis: optional(time('The time before which no progress is expected')),
        },
        'The cluster advances while a quorum is up and connected',
      ),
    ),
    rejoin: optional(
      object({ progress, within: time('The longest catch-up') }, 'A restarted node catches up with the others'),
    ),
    logs: optional(
      list(
        object({
          never: optional(text('A regular expression that no line may match')),
          eventually: optional(text('A regular expression that some line must match')),
          nodes: optional(list(node, 'Whose logs', 1)),
        }),
        'Patterns in what nodes print',
      ),
    ),
    final: optional(
      object({ command, timeout: optional(time('How long it may take')) }, 'A command that must succeed at the end'),
    ),
    module: optional(text('A module that exports check(observations)')),
    linearizable: optional(
      object(
        {
          history: text('The JSON Lines file that a workload writes'),
          node: optional(node),
          model: text('"register", "kv", or a module that exports init and step'),
          budget: optional(whole('Search steps before the verdict is "unknown"', 1, Number.MAX_SAFE_INTEGER)),
        },
        'A recorded history is linearizable',
      ),
    ),
    assertions: optional(flag('Judge assertions written by the Antithesis SDKs')),
    known: optional(
      list(
        object({
          check: choice(CHECK_NAMES, 'The check that fails'),
          match: text("A regular expression for the failure's message"),
          note: optional(text('Where it is tracked')),
        }),
        'Failures that are known and still open',
      ),
    ),
  },
  'What the observer judges',
);

export type ChecksFile = Static<typeof checksFormat>;
