import { rounderAndSmaller } from '../base/numbers.ts';
import { faultOf } from '../faults/kinds/index.ts';
import type { EventSpec } from '../spec/scenario.ts';
import { MILLISECOND } from '../timeline/time.ts';

/** Versions of a fault that are one step simpler, sooner or shorter. A sooner fault also makes a shorter run. */
export function simplerVersions(event: EventSpec, notBeforeNs: bigint): EventSpec[] {
  const { untilNs, ...unbounded } = event;
  const { trigger, forNs } = event;
  const sooner =
    'atNs' in trigger
      ? rounderAndSmaller(trigger.atNs, MILLISECOND).flatMap((atNs) => (atNs > notBeforeNs ? { atNs } : []))
      : rounderAndSmaller(BigInt(trigger.on.nth), 1n).map((nth) => ({ on: { ...trigger.on, nth: Number(nth) } }));
  return [
    ...(untilNs === undefined ? [] : [unbounded]),
    ...(faultOf(event.action).simpler?.(event.action) ?? []).map((action) => ({ ...event, action })),
    ...sooner.map((earlier) => ({ ...event, trigger: earlier })),
    ...rounderAndSmaller(forNs ?? 0n, MILLISECOND).map((shorterNs) => ({ ...event, forNs: shorterNs })),
  ];
}
