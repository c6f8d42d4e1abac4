// The options that several commands share.
import type { Options } from 'yargs';
import { withDashes } from '../base/words.ts';
import { TRANSPORTS } from '../host/guests.ts';
import { HUNT_OPTIONS } from '../hunt/options.ts';
import { SHAPING_OPTIONS } from '../scenario/options.ts';

export const text = (describe: string) => ({ type: 'string', requiresArg: true, describe }) as const;
export const texts = (describe: string) => ({ ...text(describe), array: true, nargs: 1 }) as const;
export const flag = (describe: string) => ({ type: 'boolean', describe }) as const;

export const SHAPING = Object.fromEntries(
  Object.entries(SHAPING_OPTIONS).map(([name, describe]) => [withDashes(name), text(describe)]),
) as Record<keyof typeof SHAPING_OPTIONS, ReturnType<typeof text>>;

export const HUNTING: object = Object.fromEntries(
  Object.values(HUNT_OPTIONS).map(({ name, type, describe }) => [
    withDashes(name),
    (type === 'string' ? text : flag)(describe),
  ]),
);

export const RUNNING = {
  out: text('The run folder [default: a new one under .weft/]'),
  transport: { choices: TRANSPORTS, requiresArg: true, describe: 'socket is the slow reference [default: mailbox]' },
} satisfies Record<string, Options>;

export const REACHING_OUT = {
  live: flag("Publish listening ports on the host's loopback and run at 1x; --no-live never does"),
  allow: texts('A real service that guests may connect to, such as localhost:6379'),
  'write-through': texts('A folder where what guests write also reaches the host'),
} satisfies Record<string, Options>;

export const JSON_OUTPUT = { json: flag('Print the result as JSON') };
export const VERBOSE = { verbose: flag("Show the nodes' output as it comes") };
export const JOBS = { jobs: text(HUNT_OPTIONS.jobs.describe) };
export const RUN = {
  run: { type: 'string', demandOption: true, describe: 'A run folder, or its schedule.json' },
} as const;
export const SCENARIO = {
  scenario: { type: 'string', demandOption: true, describe: 'A JSON or YAML scenario file' },
} as const;
