// What a command brings to a run, besides the scenario.
import { exactEnvironment } from '../base/own-invocation.ts';
import type { TransportName } from '../host/guests.ts';
import type { Inherited, Terminal } from '../kernel/descriptors/console.ts';
import { baseEnvironment } from '../run/environment.ts';
import type { RunSetup } from '../run/setup.ts';
import type { Scenario } from '../spec/scenario.ts';

export interface RecordOptions {
  out?: string;
  transport?: TransportName;
}

export interface Surroundings extends RecordOptions {
  /** Present when the first node's standard streams are the user's. */
  attachment?: { terminal?: Terminal; descriptors?: Inherited[] };
  /** The user's variables. */
  env?: NodeJS.ProcessEnv;
  notice(text: string): void;
}

export function setupFor(scenario: Scenario, surroundings: Surroundings, hiddenPaths: string[]): RunSetup {
  const { transport = 'mailbox', attachment, env = exactEnvironment() } = surroundings;
  const environment = baseEnvironment(scenario, env);
  const notice = (text: string) => surroundings.notice(text);
  return {
    transport,
    attached: attachment !== undefined,
    terminal: attachment?.terminal,
    descriptors: attachment?.descriptors,
    environment,
    userPath: scenario.inheritEnv ? undefined : env.PATH,
    hiddenPaths,
    notice,
  };
}
