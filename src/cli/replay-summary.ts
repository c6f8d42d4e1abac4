// What a replay shows, and how much was tried to show it.
import { counted, indented } from '../base/words.ts';
import { describeEvent } from '../faults/describe.ts';
import type { StoredRun } from '../folder/stored.ts';
import type { Sweep } from '../replay/neighbours.ts';
import type { Replay } from '../replay/replay.ts';
import type { SearchAround } from '../replay/search-around.ts';
import { describeDoubts, describeUnrepeatable } from './hunt-summary.ts';

function describeSweep({ event, occurrences, occurrencesTried, otherSites }: Sweep, { schedule }: StoredRun): string {
  const share = occurrencesTried < occurrences ? `${occurrencesTried} of` : 'each of';
  const own = occurrences > 1 ? `at ${share} the ${occurrences} such calls` : 'at the only such call';
  const places = [...(occurrences > 0 ? [own] : []), ...(otherSites > 0 ? [`at ${counted(otherSites, 'site')}`] : [])];
  const missing = 'on' in event.trigger && occurrences === 0 ? ' That call is no longer made.' : '';
  return `${describeEvent(event, schedule)}${missing}${places.length > 0 ? ` It was tried ${places.join(', and ')}.` : ''}`;
}

function describeEffort(search: SearchAround, stored: StoredRun): string[] {
  const { sweeps, newSeeds, freshDraws } = search;
  const { origin } = stored.manifest;
  const fresh = freshDraws > 0 ? `, and ${freshDraws} had such faults drawn afresh` : '';
  return indented([
    ...sweeps.map((sweep) => describeSweep(sweep, stored)),
    ...(sweeps.length > 0 ? [`${counted(newSeeds, 'new seed')} had the faults as they were stored${fresh}.`] : []),
    ...(origin ? [`The hunt met the failure in ${origin.failures} of ${counted(origin.runs, 'seed')}.`] : []),
  ]);
}

export function describeFinding({ finding, run, difference = [], search }: Replay, stored: StoredRun): string[] {
  const runs = counted(search?.tally.runs ?? 1, 'run');
  const where = search ? `found in ${runs} around the stored one` : 'under the stored schedule';
  switch (finding) {
    case 'same':
      return [
        `the digest matches: this is the same run${run.result.verdict === 'failed' ? ', and the failure is reproduced' : ''}`,
      ];
    case 'diverged':
      return [
        `diverged: the digest is ${run.result.digest} and was ${stored.result.digest}, though no fingerprint has changed`,
        ...indented(difference),
      ];
    case 'changed':
      return ['the run differs, as it may after a change; the same schedule was applied'];
    case 'still-fails':
      return [`the failure is still there (${where})`];
    case 'fails-otherwise':
      return [`it fails in another way now (${where}); it was: ${stored.result.reason}`];
  }
  if (!search) return [];
  const { tally, firedIn, lacks } = search;
  if (finding !== 'gone') {
    return [...describeDoubts(tally), ...describeUnrepeatable(tally), `inconclusive: ${lacks.join('; ')}`];
  }
  const shown =
    firedIn === undefined
      ? `it needed no fault, so ${counted(tally.runs, 'new seed')} were tried`
      : `the faults still fired in ${firedIn} of ${runs}`;
  const other = tally.firstOther;
  return [
    `the failure is gone: ${shown}, and none ${other ? 'showed it' : 'failed'}`,
    ...describeEffort(search, stored),
    ...(other ? [`${counted(tally.others, 'run')} failed without the symptom, such as: ${other.reason}`] : []),
  ];
}
