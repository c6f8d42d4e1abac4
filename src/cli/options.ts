// The options that several commands share, and the checks on their values.
import type { Options } from 'yargs';
import { UsageError } from '../base/errors.ts';
import { TRANSPORTS } from '../host/guests.ts';
import { parseSeed } from '../scenario/values.ts';
import { parsePositiveDelay } from '../scenario/duration.ts';

export const text = (describe: string) => ({ type: 'string', requiresArg: true, describe }) as const;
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
  allow: { ...text('A real service that guests may connect to, such as localhost:6379'), array: true, nargs: 1 },
  'write-through': { ...text('A folder where what guests write also reaches the host'), array: true, nargs: 1 },
} satisfies Record<string, Options>;

export const JSON_OUTPUT = { json: flag('Print the result as JSON') };

export function parseBudgetMs(written: string): number {
  if (/^\s*[\d.]+\s*$/.test(written)) throw new UsageError(`"${written}" needs a unit, as in ${written.trim()}s`);
  return Number(parsePositiveDelay(written)) / 1e6;
}

export function parseSeeds(written: string): { first: bigint; last: bigint } {
  const [first, last, extra] = written.split('..');
  if (!first || !last || extra !== undefined)
    throw new UsageError(`"${written}" is not a range; write, for example, 1..500`);
  const seeds = { first: parseSeed(first), last: parseSeed(last) };
  if (seeds.first > seeds.last) throw new UsageError(`"${written}" ends before it starts`);
  return seeds;
}

export function parseCount(written: string): number {
  if (!/^[1-9]\d{0,2}$/.test(written)) throw new UsageError(`"${written}" is not a whole number from 1 to 999`);
  return Number(written);
}
