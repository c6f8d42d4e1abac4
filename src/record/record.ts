// Runs one schedule into a run folder. Every command that keeps a run goes through here.
import { createFolder } from '../folder/create.ts';
import { readRunFolder } from '../folder/reader.ts';
import { FolderWriter } from '../folder/writer.ts';
import { LiveMode } from '../live/live-mode.ts';
import { writeThrough } from '../live/write-through.ts';
import { saveDetail } from '../report/detail/detail.ts';
import { DetailRecorder } from '../report/detail/recorder.ts';
import { describeLosses } from '../report/entries/faults.ts';
import { writeReport } from '../report/report.ts';
import type { TimedInput } from '../run/input/inputs.ts';
import { recordedInputs } from '../run/input/recorded.ts';
import { Patience } from '../run/patience.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { completeSchedule, needsRehearsal } from '../run/schedule.ts';
import type { Extension, RunSetup } from '../run/setup.ts';
import { SpareCore } from '../run/spare-core.ts';
import type { Schedule } from '../spec/scenario.ts';
import { judgesOf } from './judges.ts';
import { Launcher } from './launcher.ts';
import { rehearse } from './rehearse.ts';
import { setupFor, type Surroundings } from './surroundings.ts';

export interface RecordedRun {
  schedule: Schedule;
  result: RunResult;
  folder: string;
  /** The nodes that wrote files. */
  disks: string[];
  /** The page that a failed run gets. */
  report?: string;
  /** What the latest power cut threw away, for people. */
  losses: string[];
  interruptedBy?: number;
  wasLive?: boolean;
}

async function runInto(writer: FolderWriter, schedule: Schedule, setup: RunSetup, extensions: Extension[]) {
  const { folder, disks } = writer;
  const recorder = new DetailRecorder();
  const spareCore = setup.transport === 'mailbox' ? [new SpareCore()] : [];
  const run = Run.start(schedule, setup, [writer, recorder, ...judgesOf(schedule, setup), ...extensions, ...spareCore]);
  const result = await run.complete(() => {
    const result = resultOf(run);
    saveDetail(folder, recorder.detail());
    writer.finish(result);
    return result;
  });
  const report = result.verdict === 'failed' ? writeReport(readRunFolder(folder)) : undefined;
  const cut = run.state.powerCuts.at(-1);
  const losses = cut ? describeLosses(cut.discarded, schedule.nodes[cut.node]!.cwd) : [];
  return { schedule, result, folder, disks, report, losses };
}

/** Draws the chaos, if there is any, and runs with the outside world attached. */
export async function recordRun(
  seeded: Schedule,
  surroundings: Surroundings,
  more: Extension[] = [],
): Promise<RecordedRun> {
  const folder = createFolder(surroundings.out, seeded.name);
  const setup = setupFor(seeded, surroundings, [folder]);
  const writer = new FolderWriter(folder, seeded, setup);
  const patience = new Patience(setup.notice);
  let schedule = seeded;
  if (needsRehearsal(seeded)) {
    const { profile, bootPointNs } = await rehearse(
      new Launcher(setup, { snapshots: false, extensions: [patience] }),
      seeded,
    );
    schedule = completeSchedule(seeded, profile, bootPointNs);
    writer.writeSchedule(schedule);
  }

  const outside = new LiveMode((input) => writer.recordInput(input));
  const extensions = [...more, outside, patience];
  if (schedule.writeThrough.length > 0) extensions.push(writeThrough());
  const recorded = await runInto(writer, schedule, setup, extensions);
  return { ...recorded, interruptedBy: outside.interruptedBy, wasLive: outside.wasLive };
}

/** Runs a complete schedule again, sealed, with the input that it had. */
export function recordAgain(
  schedule: Schedule,
  setup: RunSetup,
  folder: string,
  inputs: TimedInput[],
  more: Extension[] = [],
): Promise<RecordedRun> {
  const hiding = { ...setup, hiddenPaths: [...setup.hiddenPaths, folder] };
  const writer = new FolderWriter(folder, schedule, hiding);
  for (const input of inputs) writer.recordInput(input);
  return runInto(writer, schedule, hiding, [...more, recordedInputs(inputs)]);
}
