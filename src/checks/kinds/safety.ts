// No two nodes ever report different values for one key, and none changes its own.
import type { Round } from '../../../types/checks.d.ts';
import { valueAt } from '../../base/json-pointer.ts';
import { abbreviate } from '../../base/words.ts';
import { roughDuration } from '../../spec/duration.ts';
import { type Keys, keyWithDefault, objectOf, optionalKey, requiredKey } from '../../spec/keys.ts';
import { nameAt } from '../../spec/node-reference.ts';
import { listOf, oneOrMore, refined } from '../../spec/notations.ts';
import { keyOf } from '../../timeline/draw.ts';
import type { Check, Failure } from '../check.ts';
import { canonicalJson } from '../json.ts';
import { pointer, pointers } from '../notations.ts';

/** Beyond this many, keys are remembered only as hashes, so that a long soak needs little memory. */
const KEYS_KEPT_WHOLE = 50_000;

interface Report {
  node: string;
  value: string;
  atNs: bigint;
}

interface SafetySpec {
  each?: string;
  /** Without it, the key is the item's name or position in `each`. */
  key?: string[];
  value: string;
}

interface Safety {
  spec: SafetySpec;
  /** The first report of each key. */
  recent: Map<string, Report>;
  /** The hash of the value by that of the key. */
  older: Map<number, number>;
  /** The sampled nodes of which no report has met another node's. A node that is sampled alone needs only its own. */
  uncompared: Set<string>;
  isAlone: boolean;
}

function judgeSafety(safety: Safety, { atNs, nodes }: Round): Failure[] {
  const failures: Failure[] = [];
  for (const { name, sample } of nodes) {
    for (const [key, value] of claimsIn(sample, safety.spec)) {
      const report = { node: name, value, atNs };
      const first = remember(safety, key, report);
      if (first.node !== name || (safety.isAlone && first !== report)) {
        safety.uncompared.delete(name);
        safety.uncompared.delete(first.node);
      }
      if (first === report && (safety.older.get(keyOf(key)) ?? keyOf(value)) !== keyOf(value)) {
        failures.push(conflict(safety.spec, key, undefined, report));
      } else if (first.value !== value) failures.push(conflict(safety.spec, key, first, report));
    }
  }
  return failures;
}

function safetyLacks({ spec, recent, uncompared }: Safety): string | undefined {
  if (uncompared.size === 0) return undefined;
  if (recent.size > 0) {
    return `no report of ${[...uncompared].join(' or ')} shared its key with another; sample more often, or several keys with "each"`;
  }
  return `no sample had ${[...(spec.key ?? []), spec.value].join(' and ')}${spec.each ? ` in an item of ${spec.each}` : ''}`;
}

function claimsIn(sample: unknown, spec: SafetySpec): [key: string, value: string][] {
  const items = spec.each === undefined ? [sample] : valueAt(sample, spec.each);
  if (typeof items !== 'object' || items === null) return [];
  return Object.entries(items).flatMap(([name, item]) => {
    const key = spec.key?.map((pointer) => valueAt(item, pointer)) ?? [name];
    const value = valueAt(item, spec.value);
    if (value === undefined || key.includes(undefined)) return [];
    return [[key.map(canonicalJson).join(', '), canonicalJson(value)]];
  });
}

function remember({ recent, older }: Safety, key: string, report: Report): Report {
  const first = recent.get(key);
  if (first) return first;
  if (recent.size >= KEYS_KEPT_WHOLE) {
    for (const [old, { value }] of recent) older.set(keyOf(old), keyOf(value));
    recent.clear();
  }
  recent.set(key, report);
  return report;
}

function conflict(spec: SafetySpec, key: string, first: Report | undefined, second: Report): Failure {
  const subject = `${spec.value || 'the value'} at ${spec.key?.join(', ') || spec.each || 'key'}`;
  const reports = first ? [first, second] : [second];
  const nodes = [...new Set(reports.map(({ node }) => node))];
  const verb = !first ? 'contradicts a much earlier report of' : nodes.length > 1 ? 'disagree on' : 'changed';
  return {
    atNs: second.atNs,
    message: `${nodes.join(' and ')} ${verb} ${subject} ${key}`,
    gist: subject,
    nodes,
    details: reports.map(({ node, value, atNs }) => `${node} said ${abbreviate(value)} at ${roughDuration(atNs)}`),
  };
}

const KEYS: Keys<SafetySpec> = {
  each: optionalKey('each', pointer('A list or an object whose items hold the keys and values')),
  key: optionalKey('key', pointers('What the nodes report on')),
  value: requiredKey('value', pointer('What they must agree on')),
};

const SAFETY = refined(objectOf(KEYS, 'No two reports give one key different values'), (spec, field) =>
  spec.each !== undefined || spec.key
    ? spec
    : field.fail('nothing says what a value belongs to; add "key", as in "key": "/height"'),
);

export const safety: Check<SafetySpec[], Safety> = {
  key: keyWithDefault('safety', oneOrMore(listOf(SAFETY, 'Several safety checks')), []),
  start(spec, nodes, { sample }) {
    const uncompared = new Set(sample?.nodes.map((node) => nameAt(node, nodes)));
    return { spec, recent: new Map(), older: new Map(), uncompared, isAlone: uncompared.size === 1 };
  },
  round: judgeSafety,
  end: (state) => ({ lacks: safetyLacks(state) }),
};
