// Which sites a hunt knows of, and which of them have met a fault.
import type { Chaotic } from '../../faults/chaos.ts';
import { describeSite } from '../../faults/describe.ts';
import type { CallFilter } from '../../faults/families.ts';
import type { Profile } from '../../faults/profile.ts';
import { siteKey } from '../../faults/sites/aftermath.ts';
import { fitsShape } from '../../faults/sites/mask.ts';
import { aimedKinds, sidesFor } from './target.ts';

export type Named = CallFilter & { node: number };

/** More new shapes than this at one place are data that the mask has missed. */
const MOST_NEW_AT_A_PLACE = 48;
const MOST_NEW_SIGNS = 400;

const placeKey = (site: Named) => siteKey(site.node, { ...site, file: undefined, request: undefined });

export interface CoverageSummary {
  sites: number;
  faulted: number;
  /** For people. */
  unfaulted: string[];
  /** The run that last showed something new, counted from 1. */
  lastNewsRun: number;
}

export class Coverage {
  lastNewsRun = 0;
  /** Those that a kind of this hunt fits. */
  private readonly sites = new Map<string, Named>();
  private readonly faulted = new Set<string>();
  private readonly rehearsed: Set<string>;
  private readonly news = new Set<string>();
  private readonly newsByPlace = new Map<string, number>();
  private readonly wildcards: Named[];

  constructor(
    private readonly scenario: Chaotic,
    { sites, signs }: Profile,
  ) {
    const named = sites.flatMap(({ node, filter, timesNs }) =>
      timesNs[0]! < scenario.chaos.untilNs ? { ...filter, node } : [],
    );
    for (const site of named) this.addSite(site);
    this.wildcards = named.filter(({ file, request }) => (file ?? request)?.endsWith('*'));
    this.rehearsed = new Set(signs);
  }

  private addSite(site: Named): void {
    if (aimedKinds(this.scenario).some((kind) => sidesFor(kind, this.scenario, site.node, site).length > 0)) {
      this.sites.set(siteKey(site.node, site), site);
    }
  }

  /** Whether only a fault leads to it. */
  isRecovery(site: Named): boolean {
    const fits = (pattern: Named) =>
      placeKey(pattern) === placeKey(site) && fitsShape((pattern.file ?? pattern.request)!, site.file ?? site.request);
    return !this.rehearsed.has(siteKey(site.node, site)) && !this.wildcards.some(fits);
  }

  private note(key: string, place: string, most: number): boolean {
    const count = this.newsByPlace.get(place) ?? 0;
    if (this.rehearsed.has(key) || this.news.has(key) || count >= most) return false;
    this.news.add(key);
    this.newsByPlace.set(place, count + 1);
    return true;
  }

  /** These two return whether it is new. */
  noteSite(site: Named): boolean {
    const isNew = this.isRecovery(site) && this.note(siteKey(site.node, site), placeKey(site), MOST_NEW_AT_A_PLACE);
    if (isNew) this.addSite(site);
    return isNew;
  }

  noteSign(key: string, sort: string): boolean {
    return this.note(key, sort, MOST_NEW_SIGNS);
  }

  noteFaulted(keys: string[]): void {
    for (const key of keys) this.faulted.add(key);
  }

  get summary(): CoverageSummary {
    const unfaulted = [...this.sites].flatMap(([key, site]) =>
      this.faulted.has(key) ? [] : describeSite(site, this.scenario),
    );
    return {
      sites: this.sites.size,
      faulted: this.sites.size - unfaulted.length,
      unfaulted,
      lastNewsRun: this.lastNewsRun,
    };
  }
}
