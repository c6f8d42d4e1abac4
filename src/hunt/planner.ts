// Decides what each seed of a hunt tries. A plan rests only on the results of seeds well before it, taken in order, so
// the hunt is the same however many jobs or machines work on it.
import { drawOf } from '../faults/chaos-kinds.ts';
import type { Rehearsal } from '../record/rehearse.ts';
import { reseedTimeNs, sharedBootSeed, withSeeds } from '../run/schedule.ts';
import { LARGEST_SEED } from '../spec/values.ts';
import { fate } from '../timeline/fate.ts';
import { earlier } from '../timeline/time.ts';
import { Guide } from './guide/guide.ts';
import { causeOf, type HuntPlan, type SeedReport, type Trial } from './plan.ts';
import type { Tally } from './tally.ts';

/** What a power cut keeps is drawn too, so each crash point is tried with several seeds. */
const CRASH_POINT_ROUNDS = 4n;
/** With this many stuck and none finished, more seeds would only take more time. */
const MOST_STUCK = 3;
/** How many of the latest seeds a plan does without. That many can be under way while none is blind. */
const WINDOW = { least: 6, shareOfRuns: 1 / 24 };
/** While a plan waits for results, blind seeds may go this far ahead. */
const FURTHEST_AHEAD = 512;
/** Which of every five seeds are aimed. Most of what a healthy machine does has no site. */
const TURNS = { count: 5, aimed: [1, 3, 4], healthy: [3] };
/** One in so many blind runs logs its calls for the guide. */
const WATCHED_BLIND = 2;
const LEAST_WELCOME = 0.05;

export class Planner {
  private last: bigint;
  private guide: Guide | undefined;
  private isRehearsed = false;
  /** Seeds are counted from the first. All below `next` have gone out, and so have those in `ahead`. */
  private next = 0;
  private readonly ahead = new Set<number>();
  private learned = 0;
  private readonly unlearned = new Map<number, SeedReport>();
  private readonly causes = new Set<string>();
  /** By kind: how often it has led to a failure that was known already. */
  private readonly repeats = new Map<string, number>();
  private readonly earlyHits: string[] = [];
  private readonly aimedTurns: number[];
  readonly isGuided: boolean;

  constructor(
    private readonly plan: HuntPlan,
    private readonly tally: Tally,
    private readonly lastSeed: bigint | undefined,
  ) {
    const { scenario, guide, crashPoints } = plan;
    this.last = lastSeed ?? LARGEST_SEED;
    this.isGuided = guide !== false && !!scenario.chaos && !crashPoints && reseedTimeNs(scenario) === undefined;
    this.aimedTurns = scenario.chaos?.kinds.every((kind) => drawOf(kind).isHealthy) ? TURNS.healthy : TURNS.aimed;
  }

  /** Whether a seed's result can still change the hunt's. */
  wants(seed: bigint): boolean {
    return seed <= this.last;
  }

  private seedAt(number: number): bigint {
    return this.plan.firstSeed + BigInt(number);
  }

  /** Without one, as when the rehearsal got stuck, every seed is blind. */
  takeRehearsal(rehearsal: Rehearsal | undefined): void {
    const { scenario, firstSeed, midnightMs } = this.plan;
    this.isRehearsed = true;
    if (!rehearsal || !scenario.chaos || !this.isGuided) return;
    const bootSeed = scenario.bootSeed ?? sharedBootSeed(firstSeed);
    this.guide = new Guide(
      { ...withSeeds({ ...scenario, seed: firstSeed, bootSeed }, midnightMs), chaos: scenario.chaos },
      rehearsal,
    );
    this.tally.coverage = this.guide.coverage;
    this.guide.coverage.noteFaulted(this.earlyHits);
  }

  private isBlind(number: number): boolean {
    return !this.isGuided || !this.aimedTurns.includes(number % TURNS.count);
  }

  private learn(report: SeedReport): void {
    const cause = report.verdict === 'failed' && !report.tests ? causeOf(report) : undefined;
    const kind = report.fired.at(-1);
    if (cause !== undefined && kind !== undefined && this.causes.has(cause)) {
      this.repeats.set(kind, (this.repeats.get(kind) ?? 0) + 1);
    }
    if (cause !== undefined) this.causes.add(cause);
    this.guide?.learn(report);
  }

  /** Returns false if some of the results that this seed rests on are still out. */
  private catchUp(number: number): boolean {
    if (this.isGuided && !this.isRehearsed && number > 0) return false;
    const needed = number - Math.max(WINDOW.least, Math.floor(number * WINDOW.shareOfRuns));
    for (; this.learned < needed; this.unlearned.delete(this.learned++)) {
      const report = this.unlearned.get(this.learned);
      if (!report) return false;
      this.learn(report);
    }
    return true;
  }

  /** A kind that keeps ending runs in the same way would hide what the others can find. */
  private shunnedBy(seed: bigint): string[] {
    const draw = fate(seed, 'shunned');
    const shunned = [...this.repeats].flatMap(([kind, count]) =>
      draw() < Math.max(LEAST_WELCOME, 1 / (1 + count)) ? [] : kind,
    );
    return this.plan.scenario.chaos?.kinds.every((kind) => shunned.includes(kind)) ? [] : shunned;
  }

  private get steers(): boolean {
    return this.isGuided && this.plan.keepGoing === true;
  }

  private trialAt(number: number): Trial {
    const seed = this.seedAt(number);
    const shunned = this.steers ? this.shunnedBy(seed) : [];
    const schedule = this.isBlind(number) ? undefined : this.guide?.plan(seed, shunned);
    if (schedule && schedule.bootSeed !== seed) return { seed, schedule, isWatched: true };
    return { seed, shunned, isWatched: this.isGuided && number % WATCHED_BLIND === 0 };
  }

  private isFree(number: number): boolean {
    return this.isBlind(number) && (!this.steers || number < WINDOW.least);
  }

  /** `later` means that a result must come first. */
  take(): Trial | 'later' | undefined {
    while (this.ahead.delete(this.next)) this.next++;
    if (!this.wants(this.seedAt(this.next))) return undefined;
    if (this.isFree(this.next) || this.catchUp(this.next)) return this.trialAt(this.next++);
    for (let number = this.next + 1; number < this.next + FURTHEST_AHEAD && this.wants(this.seedAt(number)); number++) {
      if (this.ahead.has(number) || !this.isFree(number)) continue;
      this.ahead.add(number);
      return this.trialAt(number);
    }
    return 'later';
  }

  receive(report: SeedReport): void {
    const { plan, tally } = this;
    tally.add(report);
    if (this.isGuided) this.unlearned.set(Number(report.seed - plan.firstSeed), report);
    if (this.guide) this.guide.coverage.noteFaulted(report.faultedSites);
    else if (!this.isRehearsed && this.isGuided) this.earlyHits.push(...report.faultedSites);
    const finding = plan.keepGoing ? undefined : tally.findings[0]?.reports[0];
    if (finding) this.last = earlier(this.last, finding.seed - 1n);
    if (tally.stuck.length >= MOST_STUCK && tally.finished === 0) this.last = earlier(this.last, report.seed);
    if (report.crashPoints === undefined || this.lastSeed !== undefined) return;
    this.last = earlier(this.last, plan.firstSeed + BigInt(report.crashPoints) * CRASH_POINT_ROUNDS - 1n);
  }

  /** Takes in the results that no plan has needed yet. */
  finish(): void {
    for (const [, report] of [...this.unlearned].sort(([a], [b]) => a - b)) this.learn(report);
    this.unlearned.clear();
  }
}
