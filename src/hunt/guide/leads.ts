// A lead is a run that showed something new after a fault. Its branches keep its past and put one more fault there.
import type { Chaotic } from '../../faults/chaos.ts';
import type { Sighting } from '../../faults/sites/aftermath.ts';
import type { Schedule } from '../../spec/scenario.ts';
import { aimedKinds, changesState, sidesFor, type Target } from './target.ts';

const MOST = { leads: 300, branches: 60, sightings: 12 };

export interface Lead {
  /** With only the faults up to the one that led here. */
  past: Schedule;
  /** Where its branches part. */
  atNs: number;
  /** How many leads it comes from. */
  depth: number;
  weight: number;
  branches: { kind: string; target: Target }[];
  tries: number;
}

/** The kind that led here comes first, and so do the calls that change something. */
export function branchesAt(sightings: Sighting[], ledBy: string | undefined, scenario: Chaotic): Lead['branches'] {
  const kinds = aimedKinds(scenario).sort((a, b) => Number(b === ledBy) - Number(a === ledBy));
  const ranked = sightings
    .toSorted((a, b) => Number(changesState(b.on)) - Number(changesState(a.on)))
    .slice(0, MOST.sightings);
  const branches = ranked.flatMap(({ on, atNs }, place) =>
    kinds
      .filter((kind) => sidesFor(kind, scenario, on.node, on).length > 0)
      .flatMap((kind, rank) =>
        sidesFor(kind, scenario, on.node, on).map((when, side) => ({
          kind,
          target: { on: { ...on, when }, atNs },
          order: (rank + 1) * (place + 1.5) * (1 + side / 2),
        })),
      ),
  );
  return branches.sort((a, b) => a.order - b.order).slice(0, MOST.branches);
}

const dueOf = ({ tries, weight }: Lead) => (tries + 1) / weight;

export class Leads {
  /** The newest first, which wins a tie. */
  private leads: Lead[] = [];

  add(lead: Lead): void {
    if (lead.branches.length > 0) this.leads.unshift(lead);
    if (this.leads.length > MOST.leads) this.leads = this.leads.sort((a, b) => dueOf(a) - dueOf(b)).slice(0, -1);
  }

  /** Each lead gets tries in proportion to its weight. */
  take() {
    const lead = this.leads.reduce<Lead | undefined>(
      (best, next) => (best && dueOf(best) <= dueOf(next) ? best : next),
      undefined,
    );
    if (!lead) return undefined;
    const branch = lead.branches[lead.tries++]!;
    if (lead.tries === lead.branches.length) this.leads.splice(this.leads.indexOf(lead), 1);
    return { lead, ...branch };
  }
}
