import type { Action, EventSpec } from '../scenario/scenario.ts';
import { MILLISECOND } from '../timeline/time.ts';

/** The round numbers 1, 2 and 5 times a power of ten that lie below the value: a far one first, then the nearest. */
function rounderAndSmaller(value: bigint, least: bigint): bigint[] {
  const below: bigint[] = [];
  for (let power = least; power < value; power *= 10n)
    below.push(...[power, 2n * power, 5n * power].filter((step) => step < value));
  return [...new Set([below.at(-4), below.at(-1)])].filter((step) => step !== undefined);
}

function simplerActions(action: Action): Action[] {
  switch (action.type) {
    case 'crash':
      return action.nodes.length > 1 ? action.nodes.map((node) => ({ ...action, nodes: [node] })) : [];
    case 'degrade': {
      const { jitterNs, ...steady } = action;
      return jitterNs !== undefined && (action.latency || action.loss) ? [steady] : [];
    }
    case 'clock_step': {
      const sign = action.byNs < 0n ? -1n : 1n;
      return rounderAndSmaller(sign * action.byNs, MILLISECOND).map((byNs) => ({ ...action, byNs: sign * byNs }));
    }
    default:
      return [];
  }
}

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
    ...simplerActions(event.action).map((action) => ({ ...event, action })),
    ...sooner.map((earlier) => ({ ...event, trigger: earlier })),
    ...rounderAndSmaller(forNs ?? 0n, MILLISECOND).map((shorterNs) => ({ ...event, forNs: shorterNs })),
  ];
}
