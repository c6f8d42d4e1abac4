// Turns a scenario's `chaos` into explicit events.
import { unusedId } from '../spec/defaults.ts';
import type { EventSpec, Scenario } from '../spec/scenario.ts';
import { parseChoice } from '../spec/values.ts';
import { drawMagnitude, drawOne, fate } from '../timeline/fate.ts';
import { type Aim, NS_PER_MINUTE, sitesFor, toNs } from './aim.ts';
import { FAULTS } from './kinds/index.ts';
import type { Profile } from './profile.ts';

const DRAWS = new Map(Object.values(FAULTS).flatMap(({ chaos = {} }) => Object.entries(chaos)));
export const CHAOS_KINDS = [...DRAWS.keys()];
const MOST_OF_A_KIND = 2000;
/** A run has at least this share of the most faults of a kind. */
const LEAST_SHARE = 1 / 30;

export function parseChaosKind(written: string): string[] {
  const kind = parseChoice(written, 'chaos kind', [...CHAOS_KINDS, 'all']);
  return kind === 'all' ? CHAOS_KINDS.filter((name) => !DRAWS.get(name)!.onlyByName) : [kind];
}

function canFire(kind: string, aim: Aim): boolean {
  const { needs } = DRAWS.get(kind)!;
  return !needs || sitesFor(aim, needs).length > 0;
}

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
  const useful = chaos.kinds.filter((kind) => canFire(kind, base));
  const candidates = useful.length > 0 ? useful : chaos.kinds;
  const share = draw();
  const sure = drawOne(draw, candidates);
  const active = candidates.filter((kind) => kind === sure || draw() < share);

  const minutes = Math.max(1, (endNs - notBeforeNs) / NS_PER_MINUTE);
  const taken = new Set(scenario.events.map((event) => event.id));
  return active.flatMap((kind) => {
    const drawing = DRAWS.get(kind)!;
    const { leastPerMinute = 0, mostPerMinute } = drawing;
    const most = Math.min(MOST_OF_A_KIND, (mostPerMinute * minutes) / Math.sqrt(active.length));
    const least = Math.max(1, most * Math.max(leastPerMinute / mostPerMinute, LEAST_SHARE));
    const count = Math.floor(drawMagnitude(fate(seed, `chaos:${kind}`), least, most + 1));
    return Array.from({ length: count }, (_, index): EventSpec => {
      const id = unusedId(`${kind}-${index + 1}`, taken);
      const { spot, action, forNs } = drawing.draw({
        ...base,
        draw: fate(seed, `chaos:${id}`),
        count,
        first: index === 0,
      });
      const healing = forNs === undefined ? {} : { forNs: toNs(forNs) };
      return { id, drawn: kind, trigger: spot.trigger, action, ...healing, untilNs: chaos.untilNs };
    });
  });
}
