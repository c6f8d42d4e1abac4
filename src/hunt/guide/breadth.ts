// Takes one kind of fault round all the sites that it fits, rarest first. A run has room for several faults.
import { countBelow } from '../../base/numbers.ts';
import type { Chaotic } from '../../faults/chaos.ts';
import { drawOf } from '../../faults/chaos-kinds.ts';
import { anchorAt, type Site } from '../../faults/sites/sites.ts';
import type { Rehearsal } from '../../record/rehearse.ts';
import type { Anchor } from '../../spec/scenario.ts';
import { changesState, sidesFor, type Target } from './target.ts';

/** How many faults a run takes: of those that are over at once, and of those that last. */
const ROOM = { brief: 24, lasting: 4 };
/** A pass takes about this many runs, as far as they have room. */
const RUNS_IN_A_PASS = 4;
const LOOK_AHEAD = 400;
/** In later passes a site gets a fault for each of its calls, up to this many. */
const MOST_IN_A_PASS = 32;
/** How many calls in a row each pass hits. A retry is the same call again, and shows no new site. */
const STREAKS = [1, 2, 1, 3, 1, 2, 4];

interface Place {
  site: Site;
  when: Anchor['when'];
  /** The calls that can be hit, and how many of them have been. */
  first: number;
  count: number;
  taken: number;
  /** They all come before the snapshot. */
  isInBoot: boolean;
}

/** Steps through every index, starting at the first and far from the last each time. */
function scattered(step: number, count: number): number {
  let stride = Math.round(count * 0.618);
  const divides = (a: number, b: number): boolean => (b === 0 ? a > 1 : divides(b, a % b));
  while (divides(count, stride)) stride++;
  return (step * stride) % count;
}

export class Breadth {
  /** How many times it has gone round. */
  passes = -1;
  private readonly places: Place[];
  private pending: (Target & { isInBoot: boolean })[] = [];
  private room = 1;

  constructor(
    readonly kind: string,
    scenario: Chaotic,
    rehearsal: Rehearsal,
  ) {
    const { profile, bootPointNs } = rehearsal;
    const places = profile.sites.flatMap((site) => {
      const end = countBelow(site.timesNs, Number(scenario.chaos.untilNs));
      const booted = countBelow(site.timesNs, Number(bootPointNs));
      const first = booted < end ? booted : 0;
      const place = { site, first, count: end - first, taken: 0, isInBoot: booted >= end };
      return end === 0 ? [] : sidesFor(kind, scenario, site.node, site.filter).map((when) => ({ ...place, when }));
    });
    this.places = places.sort(
      (a, b) => Number(a.isInBoot) - Number(b.isInBoot) || rankOf(a) - rankOf(b) || a.count - b.count,
    );
  }

  get isEmpty(): boolean {
    return this.places.length === 0;
  }

  private beginPass(): void {
    const isFirst = ++this.passes === 0;
    const hasLater = this.places.some(({ isInBoot }) => !isInBoot);
    for (let round = 0; round < (isFirst ? 1 : MOST_IN_A_PASS); round++) {
      for (const place of this.places) {
        const { site, when, first, count, isInBoot } = place;
        if (round >= count || (isInBoot && hasLater && (round > 0 || this.passes % STREAKS.length > 0))) continue;
        const index = first + scattered(place.taken++, count);
        this.pending.push({ ...anchorAt(site, index, when), atNs: site.timesNs[index]!, isInBoot });
      }
    }
    const mostRoom = drawOf(this.kind).isBrief ? ROOM.brief : ROOM.lasting;
    this.room = Math.min(mostRoom, Math.ceil(this.pending.length / RUNS_IN_A_PASS));
  }

  /** The targets of one run. They lie apart, so that each meets the call that it was meant for. */
  take(): Target[] {
    if (this.pending.length === 0) this.beginPass();
    const timesNs = this.pending
      .slice(0, LOOK_AHEAD)
      .map(({ atNs }) => atNs)
      .sort((a, b) => a - b);
    const gapNs = (timesNs.at(-1)! - timesNs[0]!) / (8 * this.room);
    const chosen = [this.pending.shift()!];
    for (let at = 0; at < Math.min(this.pending.length, LOOK_AHEAD) && chosen.length < this.room; at++) {
      const next = this.pending[at]!;
      if (chosen.some(({ atNs, isInBoot }) => isInBoot !== next.isInBoot || Math.abs(atNs - next.atNs) <= gapNs)) {
        continue;
      }
      chosen.push(...this.pending.splice(at--, 1));
    }
    const streak = STREAKS[this.passes % STREAKS.length]!;
    return chosen.flatMap(({ on, atNs }) =>
      Array.from({ length: streak }, (_, step) => ({ on: { ...on, nth: on.nth + step }, atNs })),
    );
  }
}

/** A request has four calls, and what happens after the one that sends it stands for much of the rest. */
function rankOf({ site: { filter }, when }: Place): number {
  return Number(!changesState(filter)) * 2 + Number(when === 'before');
}
