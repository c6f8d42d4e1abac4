// Turns a scenario's `chaos` into explicit events.
import { unusedId } from '../spec/defaults.ts';
import type { ChaosSpec, EventSpec, Scenario } from '../spec/scenario.ts';
import { drawMagnitude, drawOne, fate } from '../timeline/fate.ts';
import { type Aim, type ChaosDraw, type DrawnFault, NS_PER_MINUTE, sitesFor, toNs } from './aim.ts';
import { drawOf, withinBounds } from './chaos-kinds.ts';
import { faultOf } from './kinds/index.ts';
import type { Profile } from './profile.ts';

const MOST_OF_A_KIND = 2000;
/** A run has at least this share of the most faults of a kind. */
const LEAST_SHARE = 1 / 30;

export type Chaotic = Scenario & { chaos: ChaosSpec };

export function aimAt(scenario: Chaotic, seed: bigint, profile: Profile, startNs: number): Aim & { scenario: Chaotic } {
  const untilNs = Number(scenario.chaos.untilNs);
  const endNs = Math.max(Math.min(untilNs, profile.endNs ?? Infinity), startNs + 1);
  const { nodes } = scenario.chaos;
  return { draw: fate(seed, 'chaos'), scenario, profile, startNs, endNs, untilNs, nodes, first: true, count: 1 };
}

export function toEvent({ chaos }: Chaotic, kind: string, id: string, { spot, action, forNs }: DrawnFault): EventSpec {
  const healing = forNs === undefined ? {} : { forNs: toNs(forNs) };
  return withinBounds(
    { id, drawn: kind, trigger: spot.trigger, action, ...healing, untilNs: chaos.untilNs },
    chaos.atMost,
  );
}

function canFire(drawing: ChaosDraw, aim: Aim): boolean {
  return (
    !drawing.needs || sitesFor(aim, drawing.needs).some(({ node, filter }) => drawing.fits?.(node, filter) ?? true)
  );
}

/** Leaving kinds out finds more than always mixing all of them: one fault can hide another's bug. The first leads. */
function drawKinds(kinds: string[], aim: Aim): string[] {
  const useful = kinds.filter((kind) => canFire(drawOf(kind), aim));
  const candidates = useful.length > 0 ? useful : kinds;
  const share = aim.draw();
  const leader = drawOne(aim.draw, candidates);
  return [leader, ...candidates.filter((kind) => kind !== leader && aim.draw() < share)];
}

function drawKind(scenario: Chaotic, seed: bigint, kind: string, aim: Aim, kindCount: number): EventSpec[] {
  const drawing = drawOf(kind);
  const { leastPerMinute = 0, mostPerMinute } = drawing;
  const minutes = Math.max(1, (aim.endNs - aim.startNs) / NS_PER_MINUTE);
  const most = Math.min(MOST_OF_A_KIND, (mostPerMinute * minutes) / Math.sqrt(kindCount));
  const least = Math.max(1, most * Math.max(leastPerMinute / (mostPerMinute || 1), LEAST_SHARE));
  const count = Math.max(1, Math.floor(drawMagnitude(fate(seed, `chaos:${kind}`), least, most + 1)));
  const taken = new Set(scenario.events.map((event) => event.id));
  return Array.from({ length: count }).flatMap((_, index) => {
    const id = unusedId(`${kind}-${index + 1}`, taken);
    const drawn = drawing.draw?.({ ...aim, draw: fate(seed, `chaos:${id}`), count, first: index === 0 });
    const isPlaceless = drawn && faultOf(drawn.action).isOfCall && 'atNs' in drawn.spot.trigger;
    return drawn && !isPlaceless ? toEvent(scenario, kind, id, drawn) : [];
  });
}

/**
 * No fault comes before `startNs`, which is `wantedNs` unless the leading kind opens the run elsewhere. Each fault is
 * keyed by its own id, so the others do not depend on it.
 */
export function drawChaos(given: Scenario, seed: bigint, profile: Profile, wantedNs: number) {
  if (!given.chaos) return { events: [], startNs: wantedNs, isOpened: false };
  const scenario = { ...given, chaos: given.chaos };
  const wanted = aimAt(scenario, seed, profile, wantedNs);
  const kinds = drawKinds(scenario.chaos.kinds, wanted);
  const leader = kinds[0]!;
  const opening = drawOf(leader).open?.(wanted);
  const startNs = opening?.atNs ?? wantedNs;
  const spot = { trigger: { atNs: BigInt(startNs) }, atNs: startNs };
  const taken = new Set(scenario.events.map((event) => event.id));
  const opened = (opening?.actions ?? []).map((action) =>
    toEvent(scenario, leader, unusedId(action.type, taken), { spot, action }),
  );
  const aim = aimAt(scenario, seed, profile, startNs);
  const others = kinds.slice(opening ? 1 : 0).flatMap((kind) => drawKind(scenario, seed, kind, aim, kinds.length));
  return { events: [...opened, ...others], startNs, isOpened: opening !== undefined };
}
