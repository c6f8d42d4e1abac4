// All that crosses the queue. Nothing here is ever run or opened, and each end keeps only the fields that it knows.
import { type Static, type TProperties, Type } from '@sinclair/typebox';
import { fingerprintFormat } from '../folder/format.ts';
import { SHARED_OPTIONS } from '../hunt/options.ts';
import type { SeedReport } from '../hunt/plan.ts';

const text = Type.String();
const seed = Type.String({ pattern: '^\\d{1,20}$' });
const only = <Properties extends TProperties>(properties: Properties) =>
  Type.Object(properties, { additionalProperties: false });

/** A hunt's call for workers. Its paths and hashes are only compared with the worker's own. */
const announcement = only({
  scenarioPath: text,
  scenarioHash: text,
  environmentHash: text,
  survey: only({ ...fingerprintFormat.properties, digest: Type.Optional(text) }),
  options: Type.Unsafe<Record<string, string | undefined>>(
    only(Object.fromEntries(SHARED_OPTIONS.map((name) => [name, Type.Optional(text)]))),
  ),
  firstSeed: seed,
  midnightMs: Type.Integer({ minimum: 0, maximum: 9e12 }),
});

const batch = only({ first: seed, last: seed });

/** The schedule stays behind: it holds commands, so the hunt draws it again for itself. */
const report = only({
  seed,
  verdict: Type.Unsafe<SeedReport['verdict']>({ enum: ['passed', 'failed', 'inconclusive', 'other'] }),
  reason: text,
  details: Type.Array(text),
  signature: Type.Optional(text),
  evidence: Type.Record(text, Type.Union([Type.Literal(true), text])),
  isStuck: Type.Boolean(),
  wallMs: Type.Number(),
  digest: text,
  sharedBoot: Type.Optional(seed),
  isFork: Type.Optional(Type.Boolean()),
  fired: Type.Array(text),
  open: Type.Array(text),
  sometimes: Type.Record(text, Type.Boolean()),
  crashPoints: Type.Optional(Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER })),
});

export const QUEUE_FORMATS = { announcement, batch, report };

export type Announcement = Static<typeof announcement>;
export type Batch = Static<typeof batch>;
