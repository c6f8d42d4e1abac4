import { isDeepStrictEqual } from 'node:util';
import { isFault } from '../faults/describe.ts';
import { Launcher } from '../record/launcher.ts';
import type { RecordedRun } from '../record/record.ts';
import { Patience } from '../run/patience.ts';
import { type ColdStart, isSameFailure, recordCold } from './confirm.ts';
import { shrink, type ShrinkLimits, type Shrunk } from './shrink.ts';

export const DEFAULT_SHRINK_BUDGET_MS = 60_000;

export interface ShrunkRun extends RecordedRun {
  /** Absent if it is as it was found. */
  effort?: { tries: number; faultsBefore: number };
}

export function shrinkHere(failure: RecordedRun, { setup, inputs }: ColdStart, limits: ShrinkLimits): Promise<Shrunk> {
  const patience = new Patience(() => {});
  const launcher = new Launcher(setup, { inputs, extensions: [patience] });
  return shrink(launcher, patience, failure, limits).finally(() => launcher.dispose());
}

/** The recorded failure stays as it was, unless a cold run of the smaller schedule fails alike. */
export async function recordShrunk(
  failure: RecordedRun,
  { schedule, tries }: Shrunk,
  start: ColdStart,
): Promise<ShrunkRun> {
  const effort = { tries, faultsBefore: failure.schedule.events.filter(isFault).length };
  if (isDeepStrictEqual(schedule, failure.schedule)) return { ...failure, effort };
  const smaller = await recordCold(schedule, start);
  if (isSameFailure(smaller.result, failure.result)) return { ...smaller, effort };
  start.setup.notice(
    'the shrunk schedule does not fail alike from a cold start, so the failure is kept as it was found',
  );
  return recordCold(failure.schedule, start);
}
