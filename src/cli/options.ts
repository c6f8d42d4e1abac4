// The options that several commands share.
import type { Options } from 'yargs';
import { TRANSPORTS } from '../host/guests.ts';

export const text = (describe: string) => ({ type: 'string', requiresArg: true, describe }) as const;
export const texts = (describe: string) => ({ ...text(describe), array: true, nargs: 1 }) as const;
export const flag = (describe: string) => ({ type: 'boolean', describe }) as const;

/** Each of these is also a scenario key. */
export const SHAPING = {
  seed: text("Any unsigned 64-bit integer [default: the scenario's, else a fresh one]"),
  'boot-seed': text('The seed up to the snapshot point [default: the seed]'),
  net: text('Such as latency=uniform:1ms-5ms,loss=0.2,bandwidth=1000000'),
  disk: text('Such as fsync_lies=true,enospc_after_bytes=65536,latency=exp:2ms,model=ext4'),
  skew: text('Wall-clock offset, such as -90s'),
  chaos: text('Fault kinds for the seed to schedule, such as latency,reset, or all'),
  until: text('Limit on virtual time, such as 10m'),
  'start-time': text('The wall clock at time zero: an ISO date, or now'),
  'spin-limit': text('CPU time that a guest may spend without a call before it is parked [default: 10s]'),
} satisfies Record<string, Options>;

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
export const JOBS = { jobs: text('How many seeds at once [default: one for each core]') };
export const RUN = {
  run: { type: 'string', demandOption: true, describe: 'A run folder, or its schedule.json' },
} as const;
export const SCENARIO = {
  scenario: { type: 'string', demandOption: true, describe: 'A JSON or YAML scenario file' },
} as const;
