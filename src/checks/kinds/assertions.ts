// Assertions in the JSON Lines format that the Antithesis SDKs write.
import { abbreviate } from '../../base/words.ts';
import { keyWithDefault } from '../../spec/keys.ts';
import { truth } from '../../spec/notations.ts';
import type { Check, Failure, Line } from '../check.ts';
import { isRecord, parseExactJson } from '../json.ts';

const MOST_ASSERTIONS = 10_000;

interface Assertion {
  kind: 'always' | 'sometimes' | 'reachable' | 'unreachable';
  message: string;
  /** False for "always or unreachable". */
  mustHit: boolean;
  hits: number;
  /** The hits whose condition was true. */
  holds: number;
}

interface Assertions {
  byId: Map<string, Assertion>;
  /** The first line that could not be understood, and so may have told of a broken one. */
  unreadable?: string;
}

function judgeLine(assertions: Assertions, { node, stream, text, atNs, isUnfinished }: Line): Failure[] {
  const record = stream === 'assertions' ? parseRecord(text) : 'no assertion';
  if (record === 'no assertion') return [];
  const kind = record && kindOf(record);
  if (!record || !kind || typeof record.message !== 'string') {
    // A crash can cut a line short, and that is not the guest's fault.
    if (isUnfinished) return [];
    assertions.unreadable ??= `${node} wrote a line that is no assertion that Weft can read: ${abbreviate(text, 200)}`;
    return [];
  }
  const { byId } = assertions;
  const { message, hit, condition, location, details } = record;
  const id = typeof record.id === 'string' ? record.id : message;
  const assertion = byId.get(id) ?? { kind, message, mustHit: record.must_hit !== false, hits: 0, holds: 0 };
  if (byId.size < MOST_ASSERTIONS) byId.set(id, assertion);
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
      atNs,
      message: `${node} ${kind === 'always' ? 'broke' : 'reached'} ${kind} "${message}"`,
      gist: message,
      nodes: [node],
      details: details ? [...place, abbreviate(JSON.stringify(details), 500)] : place,
    },
  ];
}

function parseRecord(line: string): Record<string, unknown> | 'no assertion' | undefined {
  if (line.trim() === '') return 'no assertion';
  try {
    const value = parseExactJson(line);
    if (!isRecord(value)) return undefined;
    // The SDKs also write events and a greeting there.
    if (!('antithesis_assert' in value)) return 'assert_type' in value ? undefined : 'no assertion';
    return isRecord(value.antithesis_assert) ? value.antithesis_assert : undefined;
  } catch {
    return undefined;
  }
}

function kindOf({ assert_type: type, must_hit: mustHit }: Record<string, unknown>): Assertion['kind'] | undefined {
  if (type === 'reachability') return mustHit === false ? 'unreachable' : 'reachable';
  return type === 'always' || type === 'sometimes' ? type : undefined;
}

export const assertions: Check<boolean, Assertions> = {
  key: keyWithDefault('assertions', truth('Judge assertions written by the Antithesis SDKs'), false),
  needs: () => ({ channel: true }),
  start: () => ({ byId: new Map() }),
  line: judgeLine,
  end({ byId, unreadable }) {
    const sawData = [...byId.values()].some(({ hits, mustHit }) => hits > 0 || !mustHit);
    return { lacks: unreadable ?? (sawData ? undefined : 'no guest evaluated an assertion') };
  },
  sometimes({ byId }) {
    const wanted = [...byId.values()].filter(({ mustHit }) => mustHit);
    return Object.fromEntries(
      wanted.map(({ kind, message, hits, holds }) => [message, (kind === 'sometimes' ? holds : hits) > 0]),
    );
  },
};
