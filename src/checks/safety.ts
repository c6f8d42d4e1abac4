// No two nodes ever report different values for one key, and none changes its own.
import type { Round } from '../../types/checks.d.ts';
import { valueAt } from '../base/json-pointer.ts';
import { abbreviate } from '../base/words.ts';
import type { SafetySpec } from '../spec/checks.ts';
import { roughDuration } from '../spec/duration.ts';
import type { Failure } from './failure.ts';
import { canonicalJson } from './json.ts';

/** Keeps a long soak's memory flat. */
const KEYS_PER_GENERATION = 50_000;

interface Report {
  node: string;
  value: string;
  atNs: bigint;
}

export interface Safety {
  spec: SafetySpec;
  /** The first report of each key. A key is forgotten when no node has mentioned it for a whole generation. */
  recent: Map<string, Report>;
  older: Map<string, Report>;
  /** The sampled nodes of which no report has met another node's. A node that is sampled alone needs only its own. */
  uncompared: Set<string>;
  isAlone: boolean;
}

export function createSafety(spec: SafetySpec, sampled: string[]): Safety {
  return { spec, recent: new Map(), older: new Map(), uncompared: new Set(sampled), isAlone: sampled.length === 1 };
}

export function judgeSafety(safety: Safety, { atNs, nodes }: Round): Failure[] {
  const failures: Failure[] = [];
  for (const { name, sample } of nodes) {
    for (const [key, value] of claimsIn(sample, safety.spec)) {
      const report = { node: name, value, atNs };
      const first = remember(safety, key, report);
      if (first.node !== name || (safety.isAlone && first !== report)) {
        safety.uncompared.delete(name);
        safety.uncompared.delete(first.node);
      }
      if (first.value !== value) failures.push(conflict(safety.spec, key, first, report));
    }
  }
  return failures;
}

export function safetyLacks({ spec, recent, uncompared }: Safety): string | undefined {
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

function remember(safety: Safety, key: string, report: Report): Report {
  const first = safety.recent.get(key) ?? safety.older.get(key) ?? report;
  if (safety.recent.size >= KEYS_PER_GENERATION) {
    safety.older = safety.recent;
    safety.recent = new Map<string, Report>();
  }
  safety.recent.set(key, first);
  return first;
}

function conflict(spec: SafetySpec, key: string, first: Report, second: Report): Failure {
  const subject = `${spec.value || 'the value'} at ${spec.key?.join(', ') || spec.each || 'key'}`;
  const who = first.node === second.node ? `${first.node} changed` : `${first.node} and ${second.node} disagree on`;
  return {
    check: 'safety',
    atNs: second.atNs,
    message: `${who} ${subject} ${key}`,
    gist: subject,
    nodes: [...new Set([first.node, second.node])],
    details: [first, second].map(
      ({ node, value, atNs }) => `${node} said ${abbreviate(value)} at ${roughDuration(atNs)}`,
    ),
  };
}
