import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { isFault } from '../faults/describe.ts';
import { faultOf } from '../faults/kinds/index.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import { withSeeds } from '../run/schedule.ts';
import { loadScenario } from '../scenario/load.ts';
import type { Schedule } from '../spec/scenario.ts';
import { parseSubnet } from '../spec/subnet.ts';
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

export function failuresIn(huntFolder: string): string[] {
  const names = readdirSync(huntFolder).filter((name) => name.replace(/-\d+$/, '') === HUNT_FILES.failure);
  return names.map((name) => join(huntFolder, name)).filter((folder) => existsSync(join(folder, FILES.manifest)));
}

function onlyFailureIn(huntFolder: string): string[] {
  const failures = existsSync(join(huntFolder, FILES.manifest)) ? [] : failuresIn(huntFolder);
  if (failures.length > 1) {
    throw new UsageError(`${huntFolder} holds several failures; name one: ${failures.join(', ')}`);
  }
  return failures;
}

/** Format 1 had an even pace and nodes inside 127/8, and told a drawn fault only by its id, such as `reset-2`. */
function fromFormat1(schedule: Schedule): Schedule {
  const events = schedule.events.map((event) => {
    const kind = /^(.+)-\d+\+*$/.exec(event.id)?.[1] ?? '';
    return kind in (faultOf(event.action).chaos ?? {}) || (kind === 'clock' && isFault(event))
      ? { ...event, drawn: kind }
      : event;
  });
  return { ...schedule, events, pace: 'even', network: { ...schedule.network, subnet: parseSubnet('127.10.0.0/16') } };
}

/** Takes a run folder, its `schedule.json`, or the folder of a hunt that found a failure. */
export function findRunFolder(path: string): string | undefined {
  if (!existsSync(path)) throw new UsageError(`${path} does not exist; name a run folder, such as one under .weft/`);
  const beside = basename(path) === FILES.schedule ? [dirname(path)] : [];
  const candidates = statSync(path).isDirectory() ? [path, ...onlyFailureIn(path)] : beside;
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
  const schedule = withSeeds(loadScenario(join(folder, FILES.schedule)));
  return {
    folder,
    manifest: readJsonFile(join(folder, FILES.manifest), 'manifest'),
    schedule: format === 1 ? fromFormat1(schedule) : schedule,
    result: readJsonFile(join(folder, FILES.result), 'result'),
    inputs: readInputs(join(folder, FILES.inputs)),
  };
}
