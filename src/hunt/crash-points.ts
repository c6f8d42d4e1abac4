import { type Profile } from '../faults/profile.ts';
import { anchorAt, DISK_CHANGES } from '../faults/sites/sites.ts';
import { defaultChaosNodes } from '../spec/defaults.ts';
import type { EventSpec, Scenario } from '../spec/scenario.ts';
import { SECOND } from '../timeline/time.ts';
import type { Action } from '../world.ts';

export interface CrashPoint {
  atNs: number;
  event: EventSpec;
}

/** A power cut after each call that changes a disk, in the order of the calls. Opening may create or truncate. */
export function crashPointsOf(scenario: Scenario, { sites }: Profile): CrashPoint[] {
  const changing = sites.filter(({ filter }) => filter.call === 'open' || DISK_CHANGES.includes(filter.call));
  const preferred = scenario.chaos?.nodes ?? defaultChaosNodes(scenario.nodes);
  const chosen = changing.filter(({ node }) => preferred.includes(node));
  const points = (chosen.length > 0 ? chosen : changing).flatMap((site) => {
    const action: Action = { type: 'crash', nodes: [site.node], mode: 'power' };
    const cut = { id: 'power-loss-1', drawn: 'power-loss', action, forNs: SECOND };
    return site.timesNs.map((atNs, index) => ({ atNs, event: { ...cut, trigger: anchorAt(site, index, 'after') } }));
  });
  return points.sort((a, b) => a.atNs - b.atNs);
}
