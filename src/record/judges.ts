import { Watcher } from '../checks/watch/watcher.ts';
import type { Schedule } from '../run/schedule.ts';
import type { Extension } from '../run/setup.ts';

/** What every run of a schedule has, recorded or not. */
export function judges(schedule: Schedule): Extension[] {
  return schedule.checks ? [new Watcher()] : [];
}
