// The JSON in a run folder. What a release has written must stay readable by every later one.
import { type Static, type TProperties, Type } from '@sinclair/typebox';
import type { Verdict } from '../../types/index.d.ts';
import { LAST_SIGNAL } from '../kernel/signals/numbers.ts';
import type { Outcome } from '../run/outcome.ts';
import { DISK_MODELS, PACES } from '../spec/scenario.ts';

const text = Type.String();
const texts = Type.Record(text, text);
const nanoseconds = Type.String({ pattern: '^\\d+$' });
const oneOf = <Word extends string>(...words: Word[]) => Type.Unsafe<Word>({ enum: words });

export const fingerprintFormat = Type.Object({
  weft: text,
  cpu: text,
  /** The hash of each file that guests loaded, by the path that they saw. */
  files: texts,
});

const seenEntry = Type.Object({
  type: oneOf('file', 'directory', 'symlink'),
  mode: Type.Optional(Type.Integer()),
  target: Type.Optional(text),
  date_ns: Type.Optional(Type.String({ pattern: '^-?\\d+$' })),
  size: Type.Optional(Type.Integer()),
  hash: Type.Optional(text),
});

const origin = Type.Object({
  runs: Type.Integer({ minimum: 1 }),
  failures: Type.Integer({ minimum: 1 }),
  chaos: Type.Optional(
    Type.Object({
      nodes: Type.Array(Type.Integer({ minimum: 0 })),
      until_ns: nanoseconds,
      at_most: Type.Optional(Type.Record(text, Type.Number())),
    }),
  ),
  pace: Type.Optional(oneOf(...PACES)),
  match: Type.Optional(text),
});

const manifest = Type.Object({
  format: Type.Integer(),
  attached: Type.Boolean(),
  terminal: Type.Optional(
    Type.Object({ streams: Type.Array(Type.Integer()), columns: Type.Integer(), rows: Type.Integer() }),
  ),
  descriptors: Type.Optional(
    Type.Array(Type.Object({ fd: Type.Integer({ minimum: 3, maximum: 65_535 }), isInput: Type.Boolean() })),
  ),
  user_path: Type.Optional(text),
  /** The project's folder as guests saw it, and where it was from the run folder. */
  root: Type.String({ pattern: '^/' }),
  root_from_folder: text,
  /** The fixed variables, or for inherited ones a salted hash of each value. */
  environment: texts,
  environment_salt: Type.Optional(text),
  /** Absent until the run has ended. */
  fingerprint: Type.Optional(fingerprintFormat),
  /** The hash of the names in each host folder that guests listed. */
  listings: Type.Record(text, text, { default: {} }),
  /** What guests found at the paths that they looked up, and where they found nothing. */
  entries: Type.Record(text, seenEntry, { default: {} }),
  absent: Type.Array(text, { default: [] }),
  /** The hash of the nodes' commands. */
  commands: Type.Optional(text),
  origin: Type.Optional(origin),
});

const operation = Type.Object({
  role: oneOf('unexplained', 'before', 'concurrent'),
  text,
  invoke_line: Type.Integer(),
  return_line: Type.Optional(Type.Integer()),
  invoke_ns: Type.Optional(Type.Number()),
  return_ns: Type.Optional(Type.Number()),
});
const openFailure = Type.Object({
  check: text,
  match: text,
  note: Type.Optional(text),
  message: text,
  count: Type.Integer(),
});
const firing = Type.Object({
  id: text,
  at_ns: nanoseconds,
  healed_ns: Type.Optional(nanoseconds),
  fired: Type.Boolean(),
});

/** The defaults stand in for what a run that has not ended cannot know. */
const result = Type.Object({
  verdict: oneOf<Verdict>('passed', 'failed', 'inconclusive'),
  reason: text,
  digest: Type.String({ default: '' }),
  faults_fired: Type.Integer({ default: 0 }),
  seed: text,
  virtual_time_ns: Type.String({ ...nanoseconds, default: '0' }),
  /** `incomplete` until the run has ended. */
  end: Type.Unsafe<Outcome['end'] | 'incomplete'>(text),
  signature: Type.Optional(text),
  details: Type.Array(text, { default: [] }),
  /** For each thing that was asked for: true, or why it did not happen. Format 1 kept none. */
  evidence: Type.Record(text, Type.Union([Type.Literal(true), text]), { default: {} }),
  operations: Type.Optional(Type.Array(operation)),
  tests: Type.Optional(Type.Array(Type.Object({ name: text, message: text }))),
  sometimes: Type.Optional(Type.Record(text, Type.Boolean())),
  open: Type.Optional(Type.Array(openFailure)),
  firings: Type.Array(firing, { default: [] }),
  exactly_replayable: Type.Boolean({ default: false }),
  crossings: Type.Integer({ default: 0 }),
  /** How many bytes of live traffic reached guests. */
  visited_bytes: Type.Optional(Type.Integer()),
  broker_peak_rss_bytes: Type.Integer({ default: 0 }),
});

const input = <Word extends string, Rest extends TProperties>(types: Word[], rest: Rest) =>
  Type.Object({ at_ns: nanoseconds, type: oneOf(...types), ...rest });
const visit = Type.Integer();

/** One line of inputs.jsonl. Bytes are in base64. */
const inputLine = Type.Union([
  input(['stdin'], { bytes: text, fd: Type.Optional(Type.Integer()) }),
  input(['signal'], { signal: Type.Integer({ minimum: 1, maximum: LAST_SIGNAL }) }),
  input(['quit'], {}),
  input(['connect'], { visit, node: Type.Integer({ minimum: 0 }), port: Type.Integer() }),
  input(['data'], { visit, bytes: text }),
  input(['end', 'abort', 'hold', 'release'], { visit }),
]);

/** One line of samples.jsonl. It has either a `sample` or an `error`. */
const sampleLine = Type.Object({
  at_ns: nanoseconds,
  node: text,
  sample: Type.Optional(Type.Unknown()),
  error: Type.Optional(text),
});

const moment = { atNs: Type.Number({ minimum: 0 }), node: Type.Integer() };
const discarded = Type.Object({
  model: oneOf(...DISK_MODELS),
  names: Type.Array(
    Type.Object({ operation: oneOf('create', 'remove', 'rename'), path: text, to: Type.Optional(text) }),
  ),
  files: Type.Array(
    Type.Object({
      path: text,
      lostBytes: Type.Number(),
      cause: Type.Optional(oneOf('unsynced', 'lie', 'failed fsync')),
      wasBytes: Type.Optional(Type.Number()),
      sizeBytes: Type.Optional(Type.Number()),
      changed: Type.Optional(
        Type.Array(Type.Object({ start: Type.Number(), end: Type.Number(), isZeros: Type.Boolean() })),
      ),
    }),
  ),
});

/** detail/events.json. */
const detailEvents = Type.Object({
  lives: Type.Array(Type.Object({ ...moment, up: Type.Boolean(), text })),
  powerCuts: Type.Array(Type.Object({ ...moment, discarded })),
  /** How many there were, of which the latest are kept. */
  messageCount: Type.Integer(),
  writeCount: Type.Integer(),
  /** Messages and writes after this time were not kept. */
  untilNs: Type.Optional(Type.Number({ minimum: 0 })),
});

/** explanation.json. */
const explanation = Type.Object({
  places: Type.Array(Type.Object({ fault: Type.Optional(text), what: text, line: text, frames: Type.Array(text) })),
  differences: Type.Array(text),
  decided_ns: Type.Optional(nanoseconds),
  /** The time ran out before all was tried. */
  is_partial: Type.Boolean(),
});

/** All that is sure to be in the manifest of a later release. */
const versioned = Type.Pick(manifest, ['format']);

export const FOLDER_FORMATS = { versioned, manifest, result, inputLine, sampleLine, detailEvents, explanation };
export type Explanation = Static<typeof explanation>;

export type Fingerprint = Static<typeof fingerprintFormat>;
export type Manifest = Static<typeof manifest>;
export type ResultFile = Static<typeof result>;
export type DetailEvents = Static<typeof detailEvents>;
