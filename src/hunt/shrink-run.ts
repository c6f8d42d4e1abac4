import { Launcher } from '../record/launcher.ts';
import { recordAgain, type RecordedRun } from '../record/record.ts';
import type { TimedInput } from '../run/live/inputs.ts';
import type { Schedule } from '../run/schedule.ts';
import type { RunSetup } from '../run/setup.ts';
import { shrink, type ShrinkLimits } from './shrink.ts';

export const DEFAULT_SHRINK_BUDGET_MS = 60_000;

export interface ShrunkRun extends RecordedRun {
  tries: number;
  faultsBefore: number;
}

/** Shrinks a schedule and records the result, from a cold start. Undefined if the schedule does not fail. */
export async function shrinkInto(
  createFolder: () => string,
  schedule: Schedule,
  setup: RunSetup,
  inputs: TimedInput[],
  limits: ShrinkLimits,
): Promise<ShrunkRun | undefined> {
  const launcher = new Launcher(setup, inputs);
  const shrunk = await shrink(launcher, schedule, limits).finally(() => launcher.dispose());
  return shrunk && { ...shrunk, ...(await recordAgain(shrunk.schedule, setup, createFolder(), inputs)) };
}
