import type { Fault } from '../fault.ts';
import { blackhole } from './blackhole.ts';
import { setDate, setZone } from './calendar.ts';
import { clockDrift, clockStep } from './clock.ts';
import { crash } from './crash.ts';
import { degrade } from './degrade.ts';
import { disk } from './disk.ts';
import { dns } from './dns.ts';
import { lag } from './lag.ts';
import { activatePartition, clearPartition } from './partition.ts';
import { pause } from './pause.ts';
import { reseed } from './reseed.ts';
import { reset } from './reset.ts';
import { compute, slowCpu } from './slow-cpu.ts';
import { split } from './split.ts';
import { start } from './start.ts';
import { stop } from './stop.ts';

/** Chaos `all` takes its kinds in this order, so another order would give each seed other faults. */
export const FAULTS = {
  degrade,
  split,
  activate_partition: activatePartition,
  clear_partition: clearPartition,
  reset,
  blackhole,
  dns,
  stop,
  crash,
  start,
  pause,
  clock_step: clockStep,
  clock_drift: clockDrift,
  disk,
  reseed,
  lag,
  slow_cpu: slowCpu,
  compute,
  set_date: setDate,
  set_zone: setZone,
};

export type ActionType = keyof typeof FAULTS;

export type Action<Type extends ActionType = ActionType> = {
  [Each in Type]: { type: Each } & ((typeof FAULTS)[Each] extends Fault<infer Settings> ? Settings : never);
}[Type];

export function faultOf({ type }: { type: ActionType }): Fault<object> {
  return FAULTS[type];
}
