import { isFault } from '../faults/describe.ts';
import type { RecordedRun } from '../record/record.ts';
import { type ColdStart, isSameFailure, recordCold } from './confirm.ts';
import { shrink, type ShrinkLimits } from './shrink.ts';

export const DEFAULT_SHRINK_BUDGET_MS = 60_000;

export interface ShrunkRun extends RecordedRun {
  /** Absent if it is as it was found. */
  effort?: { tries: number; faultsBefore: number };
}

/** Shrinks a recorded failure in its folder. It stays as it was unless a cold run of the smaller one fails alike. */
export async function shrinkRecorded(failure: RecordedRun, start: ColdStart, limits: ShrinkLimits): Promise<ShrunkRun> {
  const { schedule, tries } = await shrink(failure, start, limits);
  const effort = { tries, faultsBefore: failure.schedule.events.filter(isFault).length };
  if (schedule === failure.schedule) return { ...failure, effort };
  const smaller = await recordCold(schedule, start);
  if (isSameFailure(smaller.result, failure.result)) return { ...smaller, effort };
  start.setup.notice(
    'the shrunk schedule does not fail alike from a cold start, so the failure is kept as it was found',
  );
  return recordCold(failure.schedule, start);
}
