// How a run is told to the user: what broke, the faults that came before, and how to see it again.
import { describeEvent, isFault } from '../faults/describe.ts';
import type { RecordedRun } from '../hunt/record.ts';
import type { ShrunkRun } from '../hunt/shrink-run.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { roughDuration } from '../scenario/duration.ts';
import { printable, shown, writeAll } from './output.ts';

const FAULTS_SHOWN = 8;

export interface Display {
  json?: boolean;
  verbose?: boolean;
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeFirings({ schedule, result }: RecordedRun): string[] {
  const fired = result.firings.filter((firing) => firing.fired);
  const lines = fired.slice(-FAULTS_SHOWN).map(({ id, atNs }) => {
    const event = schedule.events.find((candidate) => candidate.id === id)!;
    return describeEvent(event, schedule) + ('on' in event.trigger ? ` That was at ${roughDuration(atNs)}.` : '');
  });
  return fired.length > lines.length ? [`(${counted(fired.length - lines.length, 'earlier fault')})`, ...lines] : lines;
}

export function summarise(recorded: RecordedRun, offerReplay = true): string[] {
  const { result, folder, disks, report } = recorded;
  const failed = result.verdict === 'failed';
  const faults = failed ? describeFirings(recorded) : [];
  const indent = (line: string) => `  ${line}`;
  return [
    `${result.verdict}: ${result.reason}`,
    ...result.details.map(indent),
    ...(result.open ?? []).map(
      ({ check, message, note }) => `known and still open: ${check}: ${message}${note ? ` (${note})` : ''}`,
    ),
    ...(faults.length > 0 ? ['faults:', ...faults.map(indent)] : []),
    `seed ${result.seed}, ${roughDuration(result.virtualTimeNs)} of virtual time, ${counted(result.faultsFired, 'fault')} fired, digest ${result.digest}`,
    ...(result.exactlyReplayable ? [] : ['a spinning guest was parked, so this run cannot be replayed exactly']),
    `logs${disks.length > 0 ? ` and the files written by ${disks.join(', ')}` : ''} are in ${shown(folder)}`,
    ...(report ? [`the report is ${shown(report)}`] : []),
    ...((failed || recorded.wasLive) && offerReplay ? [`replay it with: weft replay ${shown(folder)}`] : []),
  ].map(printable);
}

export function summariseShrunk(shrunk: ShrunkRun): string[] {
  const left = shrunk.schedule.events.filter(isFault).length;
  return [
    `shrunk from ${counted(shrunk.faultsBefore, 'fault')} to ${left} in ${counted(shrunk.tries, 'run')}`,
    ...summarise(shrunk),
  ];
}

/** Shows every node's output on stderr as it comes, with the virtual time. */
export function followLogs(): Extension {
  let run: Run;
  return {
    attach: (attached) => (run = attached),
    output(node, _, bytes) {
      const prefix = `${(Number(run.state.world.timeline.nowNs) / 1e9).toFixed(6).padStart(12)} ${node.spec.name} | `;
      const lines = Buffer.from(bytes).toString().replace(/\n$/, '').split(/\r?\n/);
      writeAll(2, Buffer.from(printable(lines.map((line) => `${prefix}${line}\n`).join(''))));
    },
  };
}
