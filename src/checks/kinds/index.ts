import { type Check, checkDemand, type Needs } from '../check.ts';
import type { ChecksSpec } from '../keys.ts';
import { assertions } from './assertions.ts';
import { final } from './final.ts';
import { history, linearizable } from './history.ts';
import { liveness } from './liveness.ts';
import { logs } from './logs.ts';
import { checkerModule } from './module.ts';
import { rejoin } from './rejoin.ts';
import { safety } from './safety.ts';
import { sample } from './sample.ts';

/** By their key in a file, in the order in which they are judged. */
export const CHECKS = {
  sample,
  safety,
  liveness,
  rejoin,
  logs,
  assertions,
  final,
  linearizable,
  history,
  module: checkerModule,
};

export type CheckName = keyof typeof CHECKS;

export const CHECK_NAMES = Object.keys(CHECKS) as CheckName[];

export const checkOf = (name: CheckName) => CHECKS[name] as Check<unknown, unknown>;

/** Each check that a scenario asks for. */
export function checksIn(checks: ChecksSpec | undefined) {
  return CHECK_NAMES.flatMap((name) =>
    [checks?.[name] || []].flat().map((spec: unknown, index) => ({ name, spec, demand: checkDemand(name, index) })),
  );
}

export function needsOf(checks: ChecksSpec | undefined): Needs[] {
  return checksIn(checks).flatMap(({ name, spec }) => checkOf(name).needs?.(spec) ?? []);
}

/** Whether guests get the channel to the observer. */
export const hasChannel = (checks: ChecksSpec | undefined) => needsOf(checks).some(({ channel }) => channel);

export const observerCommands = (checks: ChecksSpec | undefined) =>
  needsOf(checks).flatMap(({ command }) => (command ? [command] : []));
