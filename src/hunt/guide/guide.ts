// Aims faults: first at every site that the rehearsal saw, then at what those faults brought to light.
import { aimAt, type Chaotic } from '../../faults/chaos.ts';
import { type Aftermath, siteKey } from '../../faults/sites/aftermath.ts';
import type { Rehearsal } from '../../record/rehearse.ts';
import { reseedAt } from '../../run/schedule.ts';
import { unusedId } from '../../spec/defaults.ts';
import type { EventSpec, Schedule } from '../../spec/scenario.ts';
import type { SeedReport } from '../plan.ts';
import { Breadth } from './breadth.ts';
import { Coverage } from './coverage.ts';
import { branchesAt, Leads } from './leads.ts';
import { aimedKinds, faultAt, type Target, worthOf } from './target.ts';

/** What a lead is worth: for a new site, for another new sign, and for a new way to known recovery code. */
const WEIGHTS = { site: 1, sign: 0.5, way: 0.2 };
/** Each step down multiplies the weight, since so few runs get there. */
const DEEPER = { times: 2, mostSteps: 4 };
const CALLS_AFTER_A_SIGN = 6;

/** The seed that a run ended under stays in force in its branches, up to their own. */
function pastOf(schedule: Schedule, fired: Aftermath[], atNs: number): Schedule {
  const events = schedule.events.flatMap((event): EventSpec | [] => {
    const { action, trigger, drawn, id } = event;
    if (action.type !== 'reseed') return !drawn || fired.some((each) => each.id === id) ? event : [];
    return 'atNs' in trigger && trigger.atNs <= atNs ? { ...event, action: { seed: schedule.seed, ...action } } : [];
  });
  return { ...schedule, events };
}

export class Guide {
  readonly coverage: Coverage;
  private readonly breadths: { breadth: Breadth; runs: number }[];
  private readonly leads = new Leads();
  /** By seed, for the branches that are still out. */
  private readonly depths = new Map<bigint, number>();
  private turns = 0;
  private runs = 0;

  /** `booted` is the scenario with the boot that was rehearsed. */
  constructor(
    private readonly booted: Schedule & Chaotic,
    private readonly rehearsal: Rehearsal,
  ) {
    this.coverage = new Coverage(booted, rehearsal.profile);
    const breadths = aimedKinds(booted).map((kind) => new Breadth(kind, booted, rehearsal));
    this.breadths = breadths.flatMap((breadth) => (breadth.isEmpty ? [] : { breadth, runs: 0 }));
  }

  private withFaults(past: Schedule, seed: bigint, atNs: bigint, kind: string, targets: Target[]): Schedule {
    const ids = new Set(past.events.map(({ id }) => id));
    const fresh = (wanted: string) => [...ids.add(unusedId(wanted, ids))].at(-1)!;
    const aim = aimAt(this.booted, seed, this.rehearsal.profile, Number(this.rehearsal.bootPointNs));
    const count = new Set(targets.map((target) => target.atNs)).size;
    const faults = targets.map((target) => faultAt(aim, kind, fresh(`${kind}-${ids.size + 1}`), seed, target, count));
    const events = [...past.events, { ...reseedAt(atNs), id: fresh('reseed') }, ...faults];
    return { ...past, seed, events, chaos: undefined };
  }

  private goWide(seed: bigint, shunned: string[]): Schedule | undefined {
    const welcome = this.breadths.filter(({ breadth }) => !shunned.includes(breadth.kind));
    // A kind that has been everywhere makes way for those that have not.
    const dueOf = ({ breadth, runs }: Guide['breadths'][number]) =>
      ((runs + 1) / worthOf(breadth.kind)) * (breadth.passes > 0 ? 1.5 : 1);
    const [next] = welcome.toSorted((a, b) => dueOf(a) - dueOf(b));
    if (!next) return undefined;
    next.runs++;
    const targets = next.breadth.take();
    const firstNs = Math.min(...targets.map(({ atNs }) => atNs));
    const { warmPointNs, bootPointNs } = this.rehearsal;
    const pointNs = [warmPointNs, bootPointNs].find((atNs) => atNs <= firstNs) ?? 0n;
    return this.withFaults(this.booted, seed, pointNs, next.breadth.kind, targets);
  }

  private goDeep(seed: bigint, shunned: string[]): Schedule | undefined {
    let next;
    do next = this.leads.take();
    while (next && shunned.includes(next.kind));
    if (!next) return undefined;
    const { lead, kind, target } = next;
    this.depths.set(seed, lead.depth);
    return this.withFaults(lead.past, seed, BigInt(lead.atNs), kind, [target]);
  }

  /** Undefined if there is nowhere to aim. */
  plan(seed: bigint, shunned: string[]): Schedule | undefined {
    const isWideFirst =
      this.turns++ % 3 === 0 || (this.turns % 3 === 2 && this.breadths.some(({ runs }) => runs === 0));
    return (isWideFirst ? undefined : this.goDeep(seed, shunned)) ?? this.goWide(seed, shunned);
  }

  /** What is new in one aftermath, and the calls that it gives reason to hit. */
  private newsIn({ sightings, signs }: Aftermath, { drawn, trigger }: EventSpec) {
    const { coverage } = this;
    const fresh = sightings.filter(({ on }) => coverage.noteSite(on));
    const [sign] = signs.filter(({ key }) => coverage.noteSign(key, 'sign'));
    const recovery = sightings.filter(({ on }) => coverage.isRecovery(on));
    const way = 'on' in trigger ? `${drawn} ${trigger.on.when} ${siteKey(trigger.on.node, trigger.on)}` : drawn;
    const isNewWay =
      recovery.length > 0 && coverage.noteSign(`${way} ${siteKey(recovery[0]!.on.node, recovery[0]!.on)}`, 'way');
    if (fresh.length > 0 || sign) coverage.lastNewsRun = this.runs;
    if (fresh.length > 0) return { sightings: fresh, weight: WEIGHTS.site };
    const following = sign ? sightings.filter(({ atNs }) => atNs >= sign.atNs).slice(0, CALLS_AFTER_A_SIGN) : [];
    if (following.length > 0) return { sightings: following, weight: WEIGHTS.sign };
    return isNewWay ? { sightings: recovery, weight: WEIGHTS.way } : undefined;
  }

  learn({ seed, schedule, aftermaths = [], sometimes, verdict }: SeedReport): void {
    const depth = this.depths.get(seed) ?? 0;
    this.depths.delete(seed);
    this.runs++;
    if (!schedule) return;
    const last = aftermaths.at(-1);
    const held = Object.keys(sometimes).filter((name) => sometimes[name]);
    last?.signs.push(...held.map((name) => ({ key: `sometimes ${name}`, atNs: last.atNs })));
    aftermaths.forEach((aftermath, position) => {
      const event = schedule.events.find(({ id }) => id === aftermath.id);
      // The fault that a run failed on leads nowhere, and what it shows must stay new for one that does.
      if (!event || (verdict === 'failed' && aftermath === last)) return;
      const inTime = aftermath.sightings.filter(({ atNs }) => atNs < this.booted.chaos.untilNs);
      const news = this.newsIn({ ...aftermath, sightings: inTime }, event);
      if (!news) return;
      const { atNs } = news.sightings[0]!;
      const dearness = Math.sqrt(Math.max(0.25, aftermath.cost / (this.rehearsal.profile.laterCallCount + 1)));
      this.leads.add({
        past: pastOf(schedule, aftermaths.slice(0, position + 1), atNs),
        atNs,
        depth: depth + 1,
        weight: (news.weight * DEEPER.times ** Math.min(depth, DEEPER.mostSteps)) / dearness,
        branches: branchesAt(news.sightings, event.drawn, this.booted),
        tries: 0,
      });
    });
  }
}
