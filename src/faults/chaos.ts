// Turns a scenario's `chaos` into explicit events.
import type { ChaosKind, EventSpec, Scenario } from '../scenario/scenario.ts';
import { drawMagnitude, drawOne, fate } from '../timeline/fate.ts';
import { type Aim, type ChaosDraw, sitesFor, toNs } from './aim.ts';
import { clockChaos } from './kinds/clock.ts';
import { diskChaos } from './kinds/disk.ts';
import { networkChaos } from './kinds/network.ts';
import { processChaos } from './kinds/process.ts';
import type { Profile } from './profile.ts';

const DRAWS: Record<ChaosKind, ChaosDraw> = { ...networkChaos, ...processChaos, ...clockChaos, ...diskChaos };
const MOST_OF_A_KIND = 2000;

/** No fault comes before `notBeforeNs`. Each is keyed by its own id, so the others do not depend on it. */
export function drawChaos(scenario: Scenario, seed: bigint, profile: Profile, notBeforeNs: number): EventSpec[] {
  const { chaos } = scenario;
  if (!chaos) return [];
  const untilNs = Number(chaos.untilNs);
  const endNs = Math.max(Math.min(untilNs, profile.endNs ?? Infinity), notBeforeNs + 1);
  const draw = fate(seed, 'chaos');
  const base: Aim = {
    draw,
    scenario,
    profile,
    startNs: notBeforeNs,
    endNs,
    untilNs,
    nodes: chaos.nodes,
    first: true,
    count: 1,
  };

  // Leaving kinds out finds more than always mixing all of them: one fault can hide another's bug.
  const useful = chaos.kinds.filter((kind) => !DRAWS[kind].needs || sitesFor(base, DRAWS[kind].needs).length > 0);
  const [candidates, share] = [useful.length > 0 ? useful : chaos.kinds, draw()];
  const sure = drawOne(draw, candidates);
  const active = candidates.filter((kind) => kind === sure || draw() < share);

  const minutes = Math.max(1, (endNs - notBeforeNs) / 60e9);
  const taken = new Set(scenario.events.map((event) => event.id));
  return active.flatMap((kind) => {
    const most = Math.min(MOST_OF_A_KIND, (DRAWS[kind].mostPerMinute * minutes) / Math.sqrt(active.length));
    const least = Math.max(1, most * ((DRAWS[kind].leastPerMinute ?? 0) / DRAWS[kind].mostPerMinute), most / 30);
    const count = Math.floor(drawMagnitude(fate(seed, `chaos:${kind}`), least, most + 1));
    return Array.from({ length: count }, (_, index): EventSpec => {
      let id = `${kind}-${index + 1}`;
      while (taken.has(id)) id += '+';
      const { spot, action, forNs } = DRAWS[kind].draw({
        ...base,
        draw: fate(seed, `chaos:${id}`),
        count,
        first: index === 0,
      });
      const healing = forNs === undefined ? {} : { forNs: toNs(forNs) };
      return { id, trigger: spot.trigger, action, ...healing, untilNs: chaos.untilNs };
    });
  });
}
