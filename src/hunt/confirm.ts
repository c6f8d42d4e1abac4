// A failure counts only once a cold run of its schedule has failed in the same way.
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shown } from '../base/quote.ts';
import { reclaimFolder, unusedPath } from '../folder/create.ts';
import { FILES, HUNT_FILES } from '../folder/layout.ts';
import { firstDifference } from '../folder/trace-text.ts';
import { recordAgain, type RecordedRun } from '../record/record.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import { Patience } from '../run/patience.ts';
import type { RunResult } from '../run/result.ts';
import type { RunSetup } from '../run/setup.ts';
import type { Schedule } from '../spec/scenario.ts';
import type { SeedReport } from './plan.ts';
import type { Tally } from './tally.ts';

export interface ColdStart {
  setup: RunSetup;
  inputs: TimedInput[];
  /** The run folder, which is written anew each time. */
  folder: string;
}

export function isSameFailure(result: RunResult, { signature }: { signature?: string }): boolean {
  return result.verdict === 'failed' && result.signature === signature;
}

export function recordCold(
  schedule: Schedule,
  { setup, inputs, folder }: ColdStart,
  expectedMs = 0,
): Promise<RecordedRun> {
  const patience = new Patience((text) => setup.notice(text));
  return patience.during(`the cold run of seed ${schedule.seed}`, expectedMs, () =>
    recordAgain(schedule, setup, reclaimFolder(folder), inputs, [patience]),
  );
}

/** Keeps the two runs side by side, and says where they part. */
function keepBoth(report: SeedReport, cold: RecordedRun, parent: string): string[] {
  const place = unusedPath(parent, HUNT_FILES.unrepeatable);
  const [huntedFolder, coldFolder] = ['hunted', 'cold'].map((name) => join(place, name)) as [string, string];
  reclaimFolder(place);
  reclaimFolder(coldFolder);
  for (const name of Object.values(FILES).filter((name) => existsSync(join(cold.folder, name)))) {
    renameSync(join(cold.folder, name), join(coldFolder, name));
  }
  if (cold.folder !== parent) rmSync(cold.folder, { recursive: true });
  // Several tests may have failed in that run.
  if (report.folder !== undefined) cpSync(report.folder, huntedFolder, { recursive: true });
  return [
    `seed ${report.seed} failed once and not again: ${report.reason}`,
    `its cold run ${cold.result.verdict === 'inconclusive' ? 'was inconclusive' : cold.result.verdict}: ${cold.result.reason}`,
    ...(report.folder === undefined
      ? []
      : firstDifference([huntedFolder, coldFolder], ['hunted', 'cold'], cold.schedule)),
    `${report.folder === undefined ? 'that run is' : 'both runs are'} in ${shown(place)}; did a file that guests use change meanwhile?`,
  ];
}

/**
 * Records the lowest failure that holds, or one with the preferred signature. Those that do not hold are taken off the
 * tally, and their runs go into `parent`. With `isOnly`, no other signature will do.
 */
export async function confirmFailure(
  tally: Tally,
  start: ColdStart,
  parent: string,
  preferred?: string,
  isOnly = false,
): Promise<RecordedRun | undefined> {
  const next = () => {
    const firsts = tally.sortedCauses.map(({ reports }) => reports[0]);
    return firsts.find(({ signature }) => signature === preferred) ?? (isOnly ? undefined : firsts[0]);
  };
  for (let report; (report = next())?.schedule;) {
    const cold = await recordCold(report.schedule, start);
    if (isSameFailure(cold.result, report)) return cold;
    tally.retract(report, keepBoth(report, cold, parent));
  }
  return undefined;
}
