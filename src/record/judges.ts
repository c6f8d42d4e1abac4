import { CallLog } from '../faults/call-log.ts';
import { observerOf } from '../observer/observer.ts';
import { Run } from '../run/run.ts';
import type { Extension, RunSetup } from '../run/setup.ts';
import type { Schedule } from '../spec/scenario.ts';
import { type StartTwin, Twins } from '../watch/twin.ts';
import { Watchman } from '../watch/watchman.ts';

export function coldTwin(setup: RunSetup): StartTwin {
  return (schedule, extensions) =>
    Run.start(schedule, { ...setup, notice() {} }, [...observerOf(schedule), ...extensions], new CallLog());
}

/** What every run that gets a verdict has: the scenario's checks, and then the built-in ones. */
export function judgesOf(schedule: Schedule, setup: RunSetup, twins = new Twins(coldTwin(setup))): Extension[] {
  return [...observerOf(schedule), new Watchman(twins)];
}
