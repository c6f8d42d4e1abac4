// A hunt's own options. The command line, the plan and the queue all work from this table.
import type * as Api from '../../types/index.d.ts';
import { defined, ifDefined } from '../base/defined.ts';
import { UsageError } from '../base/errors.ts';
import { SHAPING_OPTIONS } from '../scenario/options.ts';
import { parseOption } from '../scenario/parse-option.ts';
import { parsePositiveDelay } from '../spec/duration.ts';
import { parseSeed } from '../spec/values.ts';
import { parseSymptom } from './symptom.ts';

function parseSeeds(written: string): { first: bigint; last?: bigint } {
  const [first, last, extra] = written.split('..');
  if (!first || last === undefined || extra !== undefined) {
    throw new UsageError(`"${written}" is not a range; write, for example, 1..500`);
  }
  if (last === '') return { first: parseSeed(first) };
  const seeds = { first: parseSeed(first), last: parseSeed(last) };
  if (seeds.first > seeds.last) throw new UsageError(`"${written}" ends before it starts`);
  return seeds;
}

export function parseBudgetMs(written: string): number {
  if (/^\s*[\d.]+\s*$/.test(written)) throw new UsageError(`"${written}" needs a unit, as in ${written.trim()}s`);
  return Number(parsePositiveDelay(written)) / 1e6;
}

export function parseCount(written: string): number {
  if (!/^[1-9]\d{0,2}$/.test(written)) throw new UsageError(`"${written}" is not a whole number from 1 to 999`);
  return Number(written);
}

/** `name` is the library's, and the command line has it with dashes. `isShared` sends it to a queue's workers. */
function option<Value>(
  name: keyof Api.HuntOptions,
  describe: string,
  parse: (written: string) => Value,
  isShared = false,
) {
  return { name, type: 'string' as 'string' | 'boolean', describe, parse, isShared };
}

function toggle(name: keyof Api.HuntOptions, describe: string, isShared = true) {
  return { ...option(name, describe, (written) => written === 'true', isShared), type: 'boolean' as const };
}

export const HUNT_OPTIONS = {
  seeds: option('seeds', 'Which seeds, such as 1..500, or 1.. for no end [default: from a fresh one]', parseSeeds),
  budgetMs: option(
    'budget',
    'How much wall time to search for [default: 60s, or no limit if --seeds has an end]',
    parseBudgetMs,
  ),
  jobs: option('jobs', 'How many seeds at once [default: one for each core]', parseCount),
  match: option('match', 'Hunt for a log line or a reason that matches this regular expression', parseSymptom, true),
  keepGoing: toggle('keepGoing', 'Go on after a failure, and group failures by cause'),
  crashPoints: toggle('crashPoints', 'Cut the power after each call that changes the disk'),
  snapshots: toggle('snapshots', '--no-snapshots starts every seed cold'),
  guide: toggle('guide', '--no-guide draws every schedule blind', false),
  shrink: toggle('shrink', '--no-shrink keeps the failure as it was found', false),
};

export type HuntSettings = { [Key in keyof typeof HUNT_OPTIONS]?: ReturnType<(typeof HUNT_OPTIONS)[Key]['parse']> };

export function readHuntOptions(given: Record<string, unknown>): HuntSettings {
  const settings = Object.entries(HUNT_OPTIONS).map(([key, { name, parse }]) => [
    key,
    parseOption<unknown>(name, ifDefined(given[name], String), parse),
  ]);
  return defined(Object.fromEntries(settings) as HuntSettings);
}

/** What workers must know. None of these can name a program, a variable or a file. */
export const SHARED_OPTIONS = [
  ...Object.keys(SHAPING_OPTIONS).filter((name) => name !== 'seed'),
  ...Object.values(HUNT_OPTIONS).flatMap(({ name, isShared }) => (isShared ? name : [])),
];
