// Runs a stored run again, and says what that shows.
import { join } from 'node:path';
import type { ReplayResult } from '../../types/index.d.ts';
import { listed } from '../base/words.ts';
import { createFolder } from '../run/folder/create.ts';
import { readJsonFile } from '../run/folder/json-files.ts';
import { FILES } from '../run/folder/layout.ts';
import type { StoredRun } from '../run/folder/stored.ts';
import { firstDifference } from '../run/folder/trace-text.ts';
import type { RunResult } from '../run/result.ts';
import type { Schedule } from '../run/schedule.ts';
import type { Extension } from '../run/setup.ts';
import { Launcher } from './launcher.ts';
import { recordAgain, type RecordedRun } from './record.ts';

const THREAD_ORDERS = 8;
const CLOCK_SHIFTS = 16;

export interface Replay {
  run: RecordedRun;
  finding: ReplayResult['finding'];
  /** For `diverged`. */
  difference?: string[];
  /** How many variants were run, and in how many all the faults fired. */
  tried?: number;
  fired?: number;
}

/** An edit shifts the order of threads, and how many clock reads come before the one that mattered. */
function* variantsOf(schedule: Schedule): Generator<Schedule> {
  for (let order = 1; order < THREAD_ORDERS; order++) yield { ...schedule, threadOrder: schedule.threadOrder + order };
  if (!schedule.events.some(({ trigger }) => 'on' in trigger && trigger.on.call === 'clock')) return;
  for (let step = 1; step <= 2 * CLOCK_SHIFTS; step++) {
    const shift = step % 2 ? (step + 1) / 2 : -step / 2;
    const events = schedule.events.map((event) => {
      const on = 'on' in event.trigger ? event.trigger.on : undefined;
      return on?.call === 'clock' ? { ...event, trigger: { on: { ...on, nth: Math.max(1, on.nth + shift) } } } : event;
    });
    yield { ...schedule, events };
  }
}

async function retryFailure(stored: StoredRun, first: RecordedRun, out: string | undefined): Promise<Replay> {
  const { schedule, setup, inputs, result: recorded } = stored;
  const needed = recorded.firings.filter(({ fired }) => fired).map(({ id }) => id);
  const allFired = ({ firings, verdict }: RunResult) =>
    verdict !== 'inconclusive' && needed.every((id) => firings.some((firing) => firing.id === id && firing.fired));
  const isSame = ({ verdict, signature }: RunResult) => verdict === 'failed' && signature === recorded.signature;

  const tries = [{ schedule, result: first.result }];
  const launcher = new Launcher(setup, inputs);
  try {
    for (const variant of variantsOf(schedule)) {
      if (isSame(tries.at(-1)!.result)) break;
      tries.push({ schedule: variant, result: await launcher.run(variant) });
    }
  } finally {
    launcher.dispose();
  }

  const counts = { tried: tries.length, fired: tries.filter(({ result }) => allFired(result)).length };
  const failing = tries.find(({ result }) => isSame(result)) ?? tries.find(({ result }) => result.verdict === 'failed');
  if (!failing) return { run: first, finding: counts.fired > 0 ? 'gone' : 'faults-did-not-fire', ...counts };
  const run =
    failing === tries[0]
      ? first
      : await recordAgain(failing.schedule, setup, createFolder(out ?? first.folder, schedule.name), inputs);
  return { run, finding: isSame(failing.result) ? 'still-fails' : 'fails-otherwise', ...counts };
}

/** Folders change far too often for that to count before a digest has differed. */
function changedListings({ manifest: { listings = {} } }: StoredRun, { folder }: RecordedRun): string[] {
  const now = Object.entries(readJsonFile(join(folder, FILES.manifest), 'manifest').listings ?? {});
  const changed = now.flatMap(([path, hash]) => ((listings[path] ?? hash) === hash ? [] : path));
  return listed('folders that guests list hold other names now', changed);
}

export async function replay(
  stored: StoredRun,
  out: string | undefined,
  extensions: Extension[] = [],
): Promise<Replay> {
  const { schedule, setup, inputs, result } = stored;
  const run = await recordAgain(schedule, setup, createFolder(out, schedule.name), inputs, extensions);
  if (run.result.digest === result.digest) return { run, finding: 'same' };
  for (const change of changedListings(stored, run)) {
    setup.notice(change);
    stored.changes.push(change);
  }
  if (stored.changes.length === 0) {
    return {
      run,
      finding: 'diverged',
      difference: firstDifference(join(stored.folder, FILES.trace), join(run.folder, FILES.trace), schedule),
    };
  }
  return result.verdict === 'failed' ? retryFailure(stored, run, out) : { run, finding: 'changed' };
}
