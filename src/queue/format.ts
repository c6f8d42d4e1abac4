// All that crosses the queue. Nothing here is ever run or opened, and each end keeps only the fields that it knows.
import { type Static, type TProperties, Type } from '@sinclair/typebox';
import { fingerprintFormat } from '../folder/format.ts';
import { SHARED_OPTIONS } from '../hunt/options.ts';
import type { SeedReport } from '../hunt/plan.ts';
import { CALL_FAMILIES, type CallFamily } from '../spec/scenario.ts';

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

/** Of a schedule, all that its scenario does not say. Events are read as a scenario's are, and hold no command. */
const drawn = Type.Optional(only({ boot_seed: seed, start_time: text, events: Type.Array(Type.Unknown()) }));

const trial = only({ seed, drawn, shunned: Type.Optional(Type.Array(text)), isWatched: Type.Optional(Type.Boolean()) });

const count = Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER });
const sighting = only({
  atNs: count,
  on: only({
    node: count,
    call: Type.Unsafe<CallFamily>({ enum: CALL_FAMILIES }),
    nth: Type.Integer({ minimum: 1, maximum: Number.MAX_SAFE_INTEGER }),
    port: Type.Optional(count),
    file: Type.Optional(text),
    peer: Type.Optional(count),
    role: Type.Optional(Type.Unsafe<'client' | 'server'>({ enum: ['client', 'server'] })),
    request: Type.Optional(text),
  }),
});
const signs = Type.Array(only({ key: text, atNs: count }));
const aftermath = only({ id: text, atNs: count, sightings: Type.Array(sighting), signs, cost: count });

const report = only({
  drawn,
  place: Type.Optional(text),
  tests: Type.Optional(Type.Array(only({ name: text, message: text }), { minItems: 1 })),
  faultedSites: Type.Array(text),
  aftermaths: Type.Optional(Type.Array(aftermath)),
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
  crashPoints: Type.Optional(count),
});

export const QUEUE_FORMATS = { announcement, trial, report };

export type Announcement = Static<typeof announcement>;
export type Drawn = Static<typeof trial>['drawn'];
