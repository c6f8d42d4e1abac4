import { defined, ifDefined } from '../base/defined.ts';
import { countBelow, rounderAndSmaller } from '../base/numbers.ts';
import { toNs } from '../faults/aim.ts';
import { isOpening } from '../faults/chaos-kinds.ts';
import { nodesOf } from '../faults/describe.ts';
import { type Action, faultOf } from '../faults/kinds/index.ts';
import { anchorAt, type Site } from '../faults/sites/sites.ts';
import { suits } from '../faults/sites/suits.ts';
import type { Anchor, EventSpec } from '../spec/scenario.ts';
import { MILLISECOND } from '../timeline/time.ts';

function sooner(event: EventSpec, notBeforeNs: bigint): EventSpec[] {
  const { trigger } = event;
  if (isOpening(event)) return [];
  const triggers =
    'atNs' in trigger
      ? rounderAndSmaller(trigger.atNs, MILLISECOND).flatMap((atNs) => (atNs > notBeforeNs ? { atNs } : []))
      : rounderAndSmaller(BigInt(trigger.on.nth), 1n).map((nth) => ({ on: { ...trigger.on, nth: Number(nth) } }));
  return triggers.map((earlier) => ({ ...event, trigger: earlier }));
}

/** Each gives the versions of a fault that are one step simpler in one respect. A sooner fault also makes a shorter run. */
export const SIMPLIFICATIONS: ((event: EventSpec, notBeforeNs: bigint) => EventSpec[])[] = [
  ({ untilNs, ...unbounded }) => (untilNs === undefined ? [] : [unbounded]),
  (event) =>
    (faultOf(event.action).simpler?.(event.action) ?? []).map((action) => ({ ...event, action: action as Action })),
  sooner,
  (event) => rounderAndSmaller(event.forNs ?? 0n, MILLISECOND).map((forNs) => ({ ...event, forNs })),
];

const NEAREST_CALLS = 2;

/** Whether chaos put it at a time or a clock read, and so at no site of its own. */
export function isAdrift(event: EventSpec): boolean {
  const { drawn, trigger } = event;
  return drawn !== undefined && !isOpening(event) && ('atNs' in trigger || trigger.on.call === 'clock');
}

/** Versions of a fault that land on the calls just after and just before it, and that heal when it did. */
export function anchoredVersions(event: EventSpec, firedNs: bigint, sites: Site[]): EventSpec[] {
  const nodes = nodesOf(event);
  const own = sites.filter((site) => suits(event, site) && (nodes?.includes(site.node) ?? true));
  const nearest = (when: Anchor['when']) =>
    own
      .flatMap((site) => {
        const index = countBelow(site.timesNs, Number(firedNs)) - Number(when === 'after');
        const leadNs = Number(firedNs) - site.timesNs[index]!;
        return index in site.timesNs ? { trigger: anchorAt(site, index, when), leadNs } : [];
      })
      .sort((a, b) => Math.abs(a.leadNs) - Math.abs(b.leadNs))
      .slice(0, NEAREST_CALLS);
  return [...nearest('after'), ...nearest('before')].map(({ trigger, leadNs }) =>
    defined({ ...event, trigger, forNs: ifDefined(event.forNs, (forNs) => toNs(Number(forNs) + Math.max(0, leadNs))) }),
  );
}
