// Runs one schedule into a run folder. Every command that keeps a run goes through here.
import { Watcher } from '../checks/watch/watcher.ts';
import type { TransportName } from '../host/guests.ts';
import type { Terminal } from '../kernel/descriptors/console.ts';
import { saveDetail } from '../report/detail/detail.ts';
import { DetailRecorder } from '../report/detail/recorder.ts';
import { writeReport } from '../report/report.ts';
import { baseEnvironment } from '../run/environment.ts';
import { createFolder } from '../run/folder/create.ts';
import { readRunFolder } from '../run/folder/reader.ts';
import { FolderWriter } from '../run/folder/writer.ts';
import type { TimedInput } from '../run/live/inputs.ts';
import { OutsideWorld } from '../run/live/outside-world.ts';
import { recordedInputs } from '../run/live/recorded.ts';
import { endlessRunNotice } from '../run/progress-notice.ts';
import { rehearse } from '../run/rehearse.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import { Run } from '../run/run.ts';
import { completeSchedule, needsRehearsal, type Schedule } from '../run/schedule.ts';
import type { Extension, RunSetup } from '../run/setup.ts';
import { SpareCore } from '../run/spare-core.ts';
import { writeThrough } from '../run/write-through.ts';
import type { Scenario } from '../scenario/scenario.ts';

export interface RecordOptions {
  out?: string;
  transport?: TransportName;
}

export interface Surroundings extends RecordOptions {
  /** Present when the first node's standard streams are the user's. */
  attachment?: { terminal?: Terminal };
  /** The user's variables. */
  env?: NodeJS.ProcessEnv;
  notice(text: string): void;
}

export interface RecordedRun {
  schedule: Schedule;
  result: RunResult;
  folder: string;
  /** The nodes that wrote files. */
  disks: string[];
  /** The page that a failed run gets. */
  report?: string;
  interruptedBy?: number;
  wasLive?: boolean;
}

export function setupFor(scenario: Scenario, surroundings: Surroundings, hiddenPaths: string[]): RunSetup {
  const { transport = 'mailbox', attachment, env = process.env } = surroundings;
  const environment = baseEnvironment(scenario, env);
  const notice = (text: string) => surroundings.notice(text);
  return {
    transport,
    attached: attachment !== undefined,
    terminal: attachment?.terminal,
    environment,
    hiddenPaths,
    notice,
  };
}

/** What every run of a schedule has, recorded or not. */
export function judges(schedule: Schedule): Extension[] {
  return schedule.checks ? [new Watcher()] : [];
}

async function runInto(writer: FolderWriter, schedule: Schedule, setup: RunSetup, extensions: Extension[]) {
  const [{ folder, disks }, recorder] = [writer, new DetailRecorder()];
  const spareCore = setup.transport === 'mailbox' ? [new SpareCore()] : [];
  const run = Run.start(schedule, setup, [writer, recorder, ...judges(schedule), ...extensions, ...spareCore]);
  let result: RunResult;
  try {
    await run.drive();
    result = resultOf(run);
    saveDetail(folder, recorder.detail());
    writer.finish(result);
  } finally {
    run.dispose();
  }
  const report = result.verdict === 'failed' ? writeReport(readRunFolder(folder)) : undefined;
  return { schedule, result, folder, disks, report };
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
  let schedule = seeded;
  if (needsRehearsal(seeded)) {
    const { profile, bootPointNs } = await rehearse(seeded, setup);
    writer.writeSchedule((schedule = completeSchedule(seeded, profile, bootPointNs)));
  }

  const outside = new OutsideWorld((input) => writer.recordInput(input));
  const extensions = [...more, outside];
  if (schedule.writeThrough.length > 0) extensions.push(writeThrough());
  if (schedule.untilNs === undefined) extensions.push(endlessRunNotice());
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
