import { DISK_CHANGES, type Profile } from '../faults/profile.ts';
import { defaultChaosNodes } from '../spec/defaults.ts';
import type { EventSpec, Scenario } from '../spec/scenario.ts';
import { SECOND } from '../timeline/time.ts';

export interface CrashPoint {
  atNs: number;
  event: EventSpec;
}

/** A power cut after each call that changes a disk, in the order of the calls. Opening may create or truncate. */
export function crashPointsOf(scenario: Scenario, { sites }: Profile): CrashPoint[] {
  const changing = sites.filter(({ filter }) => filter.call === 'open' || DISK_CHANGES.includes(filter.call));
  const preferred = scenario.chaos?.nodes ?? defaultChaosNodes(scenario.nodes);
  const chosen = changing.filter(({ node }) => preferred.includes(node));
  const points = (chosen.length > 0 ? chosen : changing).flatMap(({ node, filter, timesNs }) =>
    timesNs.map((atNs, index): CrashPoint => {
      const trigger = { on: { ...filter, node, nth: index + 1, when: 'after' as const } };
      return {
        atNs,
        event: { id: 'power-loss-1', trigger, action: { type: 'crash', nodes: [node], mode: 'power' }, forNs: SECOND },
      };
    }),
  );
  // A folder's site also counts the calls in the folders under it.
  return [...new Map(points.map((point) => [point.atNs, point])).values()].sort((a, b) => a.atNs - b.atNs);
}
