// Assertions in the JSON Lines format that the Antithesis SDKs write.
import { abbreviate } from '../base/words.ts';
import type { Failure } from './failure.ts';
import { isRecord } from './json.ts';

const MOST_ASSERTIONS = 10_000;

export interface Assertion {
  kind: 'always' | 'sometimes' | 'reachable' | 'unreachable';
  message: string;
  /** False for "always or unreachable". */
  mustHit: boolean;
  hits: number;
  /** The hits whose condition was true. */
  holds: number;
}

/** By the assertion's id. */
export type Assertions = Map<string, Assertion>;

export function judgeAssertionLine(assertions: Assertions, node: string, line: string, atNs: bigint): Failure[] {
  const record = parseRecord(line);
  const kind = record && kindOf(record);
  if (!record || !kind || typeof record.message !== 'string') return [];
  const { message, hit, condition, location, details } = record;
  const id = typeof record.id === 'string' ? record.id : message;
  const assertion = assertions.get(id) ?? { kind, message, mustHit: record.must_hit !== false, hits: 0, holds: 0 };
  if (assertions.size < MOST_ASSERTIONS) assertions.set(id, assertion);
  // A line that is no hit only declares that the assertion exists.
  if (hit === false) return [];
  assertion.hits++;
  if (condition === true) assertion.holds++;
  if (kind !== 'unreachable' && (kind !== 'always' || condition === true)) return [];

  const place =
    isRecord(location) && typeof location.file === 'string'
      ? [`at ${location.file}:${Number(location.begin_line)}`]
      : [];
  return [
    {
      check: 'assertions',
      atNs,
      message: `${node} ${kind === 'always' ? 'broke' : 'reached'} ${kind} "${message}"`,
      gist: message,
      nodes: [node],
      details: details ? [...place, abbreviate(JSON.stringify(details), 500)] : place,
    },
  ];
}

/** What should happen in some run. One run without it has not failed, so a hunt adds these up over its runs. */
export function sometimesHeld(assertions: Assertion[]): Record<string, boolean> {
  const wanted = assertions.filter(({ mustHit }) => mustHit);
  return Object.fromEntries(
    wanted.map(({ kind, message, hits, holds }) => [message, (kind === 'sometimes' ? holds : hits) > 0]),
  );
}

export function assertionsLack(assertions: Assertions): string | undefined {
  const sawData = [...assertions.values()].some(({ hits, mustHit }) => hits > 0 || !mustHit);
  return sawData ? undefined : 'no guest evaluated an assertion';
}

function parseRecord(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) && isRecord(value.antithesis_assert) ? value.antithesis_assert : undefined;
  } catch {
    // A crash can cut a line short, and that is not the guest's fault.
    return undefined;
  }
}

function kindOf({ assert_type: type, must_hit: mustHit }: Record<string, unknown>): Assertion['kind'] | undefined {
  if (type === 'reachability') return mustHit === false ? 'unreachable' : 'reachable';
  return type === 'always' || type === 'sometimes' ? type : undefined;
}
