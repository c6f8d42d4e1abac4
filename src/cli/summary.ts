// How a run is told to the user: what broke, the faults that came before, and how to see it again.
import { shown } from '../base/quote.ts';
import { counted, indented, section, shortList } from '../base/words.ts';
import { describeEvent, isFault } from '../faults/describe.ts';
import type { ShrunkRun } from '../hunt/shrink-run.ts';
import type { RecordedRun } from '../record/record.ts';
import { roughDuration } from '../spec/duration.ts';
import { formatStartTime } from '../spec/start-time.ts';
import { printable } from './output.ts';

const FAULTS_SHOWN = 8;
const LOSSES_SHOWN = 4;

function describeFirings({ schedule, result }: RecordedRun): string[] {
  const fired = result.firings.filter((firing) => firing.fired);
  const lines = fired.slice(-FAULTS_SHOWN).map(({ id, atNs }) => {
    const event = schedule.events.find((candidate) => candidate.id === id)!;
    return describeEvent(event, schedule) + ('on' in event.trigger ? ` That was at ${roughDuration(atNs)}.` : '');
  });
  return fired.length > lines.length ? [`(${counted(fired.length - lines.length, 'earlier fault')})`, ...lines] : lines;
}

export function summarise(recorded: RecordedRun, offerReplay = true, diagnosis: string[] = []): string[] {
  const { schedule, result, folder, disks, report } = recorded;
  const failed = result.verdict === 'failed';
  const faults = failed ? describeFirings(recorded) : [];
  return [
    `${result.verdict}: ${result.reason}`,
    ...indented(result.details),
    ...(result.open ?? []).map(
      ({ check, message, note }) => `known and still open: ${check}: ${message}${note ? ` (${note})` : ''}`,
    ),
    ...section('faults:', faults),
    ...section('the last power cut:', failed ? shortList(recorded.losses, LOSSES_SHOWN) : []),
    ...diagnosis,
    `seed ${result.seed}, start time ${formatStartTime(schedule.startTimeNs)}, ${roughDuration(result.virtualTimeNs)} of virtual time, ${counted(result.faultsFired, 'fault')} fired, digest ${result.digest}`,
    ...(result.exactlyReplayable ? [] : ['a busy guest was parked, so this run cannot be replayed exactly']),
    `logs${disks.length > 0 ? ` and the files written by ${disks.join(', ')}` : ''} are in ${shown(folder)}`,
    ...(report ? [`the report is ${shown(report)}`] : []),
    ...((failed || recorded.wasLive) && offerReplay ? [`replay it with: weft replay ${shown(folder)}`] : []),
  ].map(printable);
}

export function summariseShrunk(shrunk: ShrunkRun, diagnosis?: string[]): string[] {
  const left = shrunk.schedule.events.filter(isFault).length;
  const { tries = 0, faultsBefore = 0 } = shrunk.effort ?? {};
  const change =
    left > faultsBefore ? `to ${counted(left, 'fault')}` : `from ${counted(faultsBefore, 'fault')} to ${left}`;
  const effort = `shrunk ${change} in ${counted(tries, 'run')}`;
  return [...(tries > 0 ? [effort] : shrunk.effort ? [] : ['shrinking: none']), ...summarise(shrunk, true, diagnosis)];
}
