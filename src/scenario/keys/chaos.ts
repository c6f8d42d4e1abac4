import { ifDefined } from '../../base/defined.ts';
import { formatBound, parseBound, parseChaosKind, parseSizedKind } from '../../faults/chaos-kinds.ts';
import { defaultChaosNodes, defaultChaosUntilNs } from '../../spec/defaults.ts';
import { formatDuration } from '../../spec/duration.ts';
import type { Field } from '../../spec/field.ts';
import { type Key, keyWithDefault, objectOf, optionalKey, requiredKey, type WrittenObject } from '../../spec/keys.ts';
import {
  type Context,
  eitherSchema,
  listOf,
  mapSchema,
  type Notation,
  positiveDelay,
  refined,
  scalar,
  textSchema,
  wideSchema,
} from '../../spec/notations.ts';
import type { ChaosSpec } from '../../spec/scenario.ts';
import { nodeList } from '../../spec/targets.ts';

const KIND_LIST = listOf(
  scalar(textSchema('A kind of fault, "all" or "flaky"'), parseChaosKind, ([kind]) => kind),
  'Kinds of fault for the seed to schedule, such as ["kill"]',
  1,
);

const KINDS = refined(
  KIND_LIST,
  (kinds) => [...new Set(kinds.flat())],
  (kinds) => kinds.map((kind) => [kind]),
);

const BOUND = scalar(wideSchema('A time such as "200ms", or for some kinds a probability or a factor'), String);
const BOUNDS: Notation<Record<string, number>> = {
  schema: mapSchema(BOUND, 'The largest size of each kind, such as { "pause": "200ms" }'),
  read(field, context) {
    const bounds = field.entries().map(([key, value]) => {
      const kind = key.read(parseSizedKind);
      return [kind, value.read(() => parseBound(kind, BOUND.read(value, context)))] as const;
    });
    return Object.fromEntries(bounds);
  },
  write: (bounds) => Object.fromEntries(Object.entries(bounds).map(([kind, most]) => [kind, formatBound(kind, most)])),
};

/** `runUntil` is the scenario's own limit. */
export function chaosKey(runUntil: Key<bigint | undefined>): Key<ChaosSpec | undefined> {
  const settings = objectOf<Omit<ChaosSpec, 'untilNs'> & { untilNs?: bigint }>({
    kinds: requiredKey('kinds', KINDS),
    nodes: keyWithDefault('nodes', nodeList('The nodes that faults may hit'), ({ nodes }) => defaultChaosNodes(nodes)),
    untilNs: optionalKey('until', positiveDelay('When every fault has healed')),
    atMost: optionalKey('at_most', BOUNDS),
  });

  function read(field: Field<WrittenObject>, context: Context, runUntilNs: bigint | undefined): ChaosSpec {
    const { untilNs = defaultChaosUntilNs(runUntilNs), ...chaos } = Array.isArray(field.value)
      ? { kinds: KINDS.read(field, context), nodes: defaultChaosNodes(context.nodes) }
      : settings.read(field, context);
    if (runUntilNs !== undefined && untilNs > runUntilNs) {
      const end = formatDuration(runUntilNs);
      field.get('until')?.fail(`chaos outlasts the run, which ends at ${end}; raise the scenario's "until"`);
    }
    return { ...chaos, untilNs };
  }

  return {
    schemas: { chaos: eitherSchema(KINDS.schema, settings.schema) },
    read: (file, context) =>
      ifDefined(file.get('chaos'), (field) => read(field, context, runUntil.read(file, context))),
    write: (chaos, context) => ({ chaos: settings.write(chaos, context) }),
  };
}
