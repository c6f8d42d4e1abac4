// Runs a stored run again, and says what that shows.
import type { ReplayResult } from '../../types/index.d.ts';
import { faultOf } from '../faults/kinds/index.ts';
import { createFolder } from '../folder/create.ts';
import type { StoredRun } from '../folder/stored.ts';
import { firstDifference } from '../folder/trace-text.ts';
import { isSameFailure } from '../hunt/confirm.ts';
import { recordAgain, type RecordedRun } from '../record/record.ts';
import { Patience } from '../run/patience.ts';
import type { Extension } from '../run/setup.ts';
import { MINUTE } from '../timeline/time.ts';
import { withValidCertificates } from './certificates.ts';
import { type SearchAround, searchAround, type SearchOptions } from './search-around.ts';

export interface Replay {
  /** The run of the stored schedule, or the failure that was found around it. */
  run: RecordedRun;
  finding: ReplayResult['finding'];
  changes: string[];
  /** For `diverged`. */
  difference?: string[];
  search?: SearchAround;
}

export interface ReplayOptions extends SearchOptions {
  out?: string;
  extensions: Extension[];
}

function findingOf({ verdict, firedIn }: SearchAround): Replay['finding'] {
  return verdict === 'passed' ? 'gone' : firedIn === 0 ? 'faults-did-not-fire' : 'unproven';
}

/** A server that no longer crashes would wait for ever for its next visitor, and that is no deadlock. */
function withEnd(stored: StoredRun): StoredRun {
  const { schedule, result, inputs, changes } = stored;
  const wasVisited = inputs.some(({ input }) => input.type === 'connect');
  if (schedule.untilNs !== undefined || changes.length === 0 || !wasVisited || result.end !== 'exit') return stored;
  return { ...stored, schedule: { ...schedule, untilNs: BigInt(result.virtual_time_ns) + MINUTE } };
}

export async function replay(opened: StoredRun, options: ReplayOptions): Promise<Replay> {
  const stored = withEnd(withValidCertificates(opened));
  const { schedule, setup, inputs, result: recorded, changedListings } = stored;
  const folder = createFolder(options.out, schedule.name);
  const patience = new Patience((text) => setup.notice(text));
  const giveUp = () => patience.giveUp();
  options.signal.addEventListener('abort', giveUp);
  // Unchanged code will end as it did, however long that takes.
  const extensions = [...options.extensions, stored.changes.length > 0 ? patience : patience.unhurried()];
  const run = await patience.during('the replay', 0, () => recordAgain(schedule, setup, folder, inputs, extensions));
  options.signal.removeEventListener('abort', giveUp);

  let { changes } = stored;
  const { digest, signature, end } = run.result;
  if (end === 'stuck') return { run, changes, finding: 'unproven' };
  // A checker module can judge the same run otherwise.
  if (digest === recorded.digest && signature === recorded.signature) return { run, changes, finding: 'same' };
  changedListings.forEach((change) => setup.notice(change));
  changes = [...changes, ...changedListings];
  if (changes.length === 0) {
    const difference = firstDifference([stored.folder, folder], ['recorded', 'replayed'], schedule);
    return { run, changes, finding: 'diverged', difference };
  }
  if (recorded.verdict !== 'failed') return { run, changes, finding: 'changed' };

  const failing = ({ result }: RecordedRun) => (isSameFailure(result, recorded) ? 'still-fails' : 'fails-otherwise');
  // What was measured of the old code would stall the new where it computes nothing.
  const isStale = schedule.events.some(({ action }) => faultOf(action).isMeasured);
  if (run.result.verdict === 'failed' && !isStale) return { run, changes, finding: failing(run) };
  const search = await searchAround(stored, folder, options);
  return {
    run: search.failure ?? run,
    changes,
    finding: search.failure ? failing(search.failure) : findingOf(search),
    search,
  };
}
