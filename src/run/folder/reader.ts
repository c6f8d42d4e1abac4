import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { readText } from '../../base/read-text.ts';
import { loadScenario } from '../../scenario/load.ts';
import type { Input, TimedInput } from '../live/inputs.ts';
import { type Schedule, withSeeds } from '../schedule.ts';
import { FILES, FORMAT_VERSION, HUNT_FILES, type Manifest, type ResultFile } from './layout.ts';

export interface RunFolder {
  folder: string;
  manifest: Manifest;
  schedule: Schedule;
  result: ResultFile;
  inputs: TimedInput[];
}

const isText = (value: unknown) => typeof value === 'string';
const isTime = (value: unknown) => isText(value) && /^\d+$/.test(value);
const holdsTexts = (value: object) => typeof value === 'object' && Object.values(value).every(isText);

function isWholeManifest({ root, root_from_folder, environment, environment_salt = '', fingerprint }: Manifest) {
  const texts = [root, root_from_folder, environment_salt].every(isText) && isAbsolute(root);
  return texts && holdsTexts(environment) && (fingerprint === undefined || holdsTexts(fingerprint.files));
}

/** An incomplete run has only a verdict and a reason. */
function isWholeResult({ verdict, reason, firings = [], details = [], virtual_time_ns = '0' }: ResultFile) {
  const fired = firings.every(({ id, at_ns, healed_ns = '0' }) => isText(id) && isTime(at_ns) && isTime(healed_ns));
  return fired && [verdict, reason].every(isText) && details.every(isText) && isTime(virtual_time_ns);
}

function parse<Value>(path: string, text: string, isWhole: (value: Value) => boolean): Value {
  try {
    const value = JSON.parse(text) as Value;
    if (isWhole(value)) return value;
  } catch {
    // Reported below.
  }
  throw new UsageError(`${path} is damaged: it is not what Weft wrote`);
}

export function readJsonFile<Value>(path: string, isWhole: (value: Value) => boolean): Value {
  return parse(path, readText(path), isWhole);
}

/** A file that is missing has no lines. */
export function readJsonLines<Line extends { at_ns: string; bytes?: string }>(path: string): Line[] {
  // A last line without its end was cut short when the run was killed.
  const lines = existsSync(path) ? readText(path).split('\n').slice(0, -1) : [];
  return lines.map((line) => parse<Line>(path, line, ({ at_ns, bytes = '' }) => isTime(at_ns) && isText(bytes)));
}

function readInputs(path: string): TimedInput[] {
  return readJsonLines<{ at_ns: string; bytes?: string }>(path).map(({ at_ns, bytes, ...rest }) => {
    return {
      atNs: BigInt(at_ns),
      input: (bytes === undefined ? rest : { ...rest, bytes: Buffer.from(bytes, 'base64') }) as Input,
    };
  });
}

/** Takes a run folder, its `schedule.json`, or the folder of a hunt that found a failure. */
export function findRunFolder(path: string): string | undefined {
  if (!existsSync(path)) throw new UsageError(`${path} does not exist; name a run folder, such as one under .weft/`);
  const candidates = statSync(path).isDirectory()
    ? [path, join(path, HUNT_FILES.failure)]
    : basename(path) === FILES.schedule
      ? [dirname(path)]
      : [];
  return candidates.map((folder) => resolve(folder)).find((folder) => existsSync(join(folder, FILES.manifest)));
}

export function readRunFolder(path: string): RunFolder {
  const folder = findRunFolder(path);
  if (!folder) throw new UsageError(`${path} is not a run folder, or is incomplete: it has no ${FILES.manifest}`);
  const read = <Value>(name: string, isWhole: (value: Value) => boolean) => readJsonFile(join(folder, name), isWhole);
  const { format } = read<Manifest>(FILES.manifest, (value) => Number.isInteger(value.format));
  if (format > FORMAT_VERSION) {
    throw new UsageError(
      `${path} has format ${format}, and this Weft reads up to format ${FORMAT_VERSION}; upgrade Weft`,
    );
  }
  const manifest = read(FILES.manifest, isWholeManifest);
  const result = read(FILES.result, isWholeResult);
  return {
    folder,
    manifest,
    schedule: withSeeds(loadScenario(join(folder, FILES.schedule))),
    result: { ...result, firings: result.firings ?? [], details: result.details ?? [] },
    inputs: readInputs(join(folder, FILES.inputs)),
  };
}
