import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { loadScenario } from '../../scenario/load.ts';
import type { TimedInput } from '../live/inputs.ts';
import { type Schedule, withSeeds } from '../schedule.ts';
import type { Manifest, ResultFile } from './format.ts';
import { readJsonFile, readJsonLines } from './json-files.ts';
import { FILES, FORMAT_VERSION, HUNT_FILES } from './layout.ts';

export interface RunFolder {
  folder: string;
  manifest: Manifest;
  schedule: Schedule;
  result: ResultFile;
  inputs: TimedInput[];
}

function readInputs(path: string): TimedInput[] {
  return readJsonLines(path, 'inputLine').map(({ at_ns, ...line }) => ({
    atNs: BigInt(at_ns),
    input: 'bytes' in line ? { ...line, bytes: Buffer.from(line.bytes, 'base64') } : line,
  }));
}

/** Takes a run folder, its `schedule.json`, or the folder of a hunt that found a failure. */
export function findRunFolder(path: string): string | undefined {
  if (!existsSync(path)) throw new UsageError(`${path} does not exist; name a run folder, such as one under .weft/`);
  const beside = basename(path) === FILES.schedule ? [dirname(path)] : [];
  const candidates = statSync(path).isDirectory() ? [path, join(path, HUNT_FILES.failure)] : beside;
  return candidates.map((folder) => resolve(folder)).find((folder) => existsSync(join(folder, FILES.manifest)));
}

export function readRunFolder(path: string): RunFolder {
  const folder = findRunFolder(path);
  if (!folder && existsSync(join(path, HUNT_FILES.summary))) {
    throw new UsageError(`${path} is the folder of a hunt that found no failure, so it holds no run`);
  }
  if (!folder) throw new UsageError(`${path} is not a run folder, or is incomplete: it has no ${FILES.manifest}`);
  const { format } = readJsonFile(join(folder, FILES.manifest), 'versioned');
  if (format > FORMAT_VERSION) {
    throw new UsageError(
      `${path} has format ${format}, and this Weft reads up to format ${FORMAT_VERSION}; upgrade Weft`,
    );
  }
  return {
    folder,
    manifest: readJsonFile(join(folder, FILES.manifest), 'manifest'),
    schedule: withSeeds(loadScenario(join(folder, FILES.schedule))),
    result: readJsonFile(join(folder, FILES.result), 'result'),
    inputs: readInputs(join(folder, FILES.inputs)),
  };
}
