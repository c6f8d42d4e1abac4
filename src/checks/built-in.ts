// The checks that every run with a fault gets, unless a scenario switches one off. `src/watch` carries them out.
import { optionalKey } from '../spec/keys.ts';
import { truth } from '../spec/notations.ts';

const toggle = (name: string, what: string) =>
  optionalKey(name, truth(`false switches off the built-in check that ${what}`));

export const BUILT_IN_KEYS = {
  leak: toggle('leak', 'faults leave no file, socket or child behind'),
  spin: toggle('spin', 'no process stays busy without progress'),
  retry_storm: toggle('retry_storm', 'retries pause and do not multiply'),
  shutdown: toggle('shutdown', 'a process exits on SIGTERM'),
};

export type BuiltInName = keyof typeof BUILT_IN_KEYS;
