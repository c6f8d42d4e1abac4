import type { StoredRun } from '../folder/stored.ts';
import { recordedInputs } from '../run/input/recorded.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { judgesOf } from './judges.ts';

/** Runs a stored run again for what these extensions see of it. It leaves no run folder. */
export function rerun({ schedule, setup, inputs }: StoredRun, extensions: Extension[]): Promise<RunResult> {
  return Run.start(schedule, setup, [...judgesOf(schedule, setup), recordedInputs(inputs), ...extensions]).complete(
    resultOf,
  );
}
