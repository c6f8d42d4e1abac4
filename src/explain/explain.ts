// A stored failure's diagnosis. All of it comes from other runs, so the stored one is untouched.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFault } from '../faults/describe.ts';
import type { Explanation } from '../folder/format.ts';
import { FILES } from '../folder/layout.ts';
import type { StoredRun } from '../folder/stored.ts';
import { Launcher } from '../record/launcher.ts';
import { writeReport } from '../report/report.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { whenDecided } from './decided.ts';
import { differencesBetween } from './differences.ts';
import { findPlaces } from './where.ts';

async function compare({ schedule, setup, inputs, result: stored }: StoredRun, isOver: () => boolean) {
  let current: Run;
  const hurry: Extension = {
    attach: (run) => (current = run),
    look: () => void (isOver() && current.abandon({ end: 'stuck', reason: '', details: [] })),
  };
  const launcher = new Launcher({ ...setup, notice() {} }, { inputs, extensions: [hurry] });
  try {
    const result = await launcher.run(schedule, { isLogged: true });
    if (isOver() || result.signature !== stored.signature) return { differences: [] };
    const faultNs = result.firings.find(({ fired }) => fired)?.atNs;
    const without = {
      ...schedule,
      events: schedule.events.filter((event) => !isFault(event) || event.action.type === 'start'),
    };
    const twin = faultNs === undefined ? undefined : await launcher.run(without, { isLogged: true });
    const differences = twin && !isOver() ? differencesBetween(schedule, result.log!, twin.log!, faultNs!) : [];
    return { differences, decided_ns: (await whenDecided(launcher, schedule, result, isOver))?.toString() };
  } finally {
    launcher.dispose();
  }
}

/** The lines matter most, so they may take `linesMs` where that is longer. */
export async function explain(
  stored: StoredRun,
  budgetMs: number,
  signal: AbortSignal,
  linesMs = budgetMs,
): Promise<Explanation> {
  const startMs = performance.now();
  const isOver = (limitMs = budgetMs) => signal.aborted || performance.now() - startMs > limitMs;
  const places = await findPlaces(stored, () => isOver(linesMs));
  const compared = isOver() ? { differences: [] } : await compare(stored, isOver);
  const explanation = { places, ...compared, is_partial: isOver() };
  writeFileSync(join(stored.folder, FILES.explanation), `${JSON.stringify(explanation, null, 2)}\n`, { mode: 0o600 });
  writeReport(stored);
  return explanation;
}
