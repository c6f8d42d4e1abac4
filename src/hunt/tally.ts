import type { Verdict } from '../../types/index.d.ts';
import type { SeedReport } from './plan.ts';

export interface Cause {
  count: number;
  /** The lowest seed that failed this way. */
  first: SeedReport;
}

function addOne(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** What a hunt has seen so far. Its size does not grow with the number of seeds. */
export class Tally {
  runs = 0;
  failures = 0;
  inconclusive = 0;
  /** Failures without the symptom that was asked for. */
  others = 0;
  inconclusiveReason: string | undefined;
  /** How many there are, when the hunt goes through them. */
  crashPoints: number | undefined;
  firstOther: SeedReport | undefined;
  /** What is known of each seed that took far too long, and that the end of the search cut short. */
  readonly unfinished: string[] = [];
  readonly causes = new Map<string, Cause>();
  readonly fired = new Map<string, number>();
  /** In how many seeds each known failure happened. */
  readonly open = new Map<string, number>();
  readonly sometimes = new Map<string, boolean>();

  add(report: SeedReport): void {
    this.runs++;
    this.crashPoints = report.crashPoints;
    for (const kind of report.fired) addOne(this.fired, kind);
    for (const known of report.open) addOne(this.open, known);
    for (const [name, held] of Object.entries(report.sometimes)) {
      this.sometimes.set(name, held || !!this.sometimes.get(name));
    }
    if (report.verdict === 'other') {
      this.others++;
      this.firstOther ??= report;
    }
    if (report.verdict === 'inconclusive') {
      this.inconclusive++;
      this.inconclusiveReason = report.reason;
    }
    if (report.verdict !== 'failed') return;
    this.failures++;
    const key = report.signature ?? report.reason;
    const { count, first } = this.causes.get(key) ?? { count: 0, first: report };
    this.causes.set(key, { count: count + 1, first: report.seed < first.seed ? report : first });
  }

  addUnfinished(description: string): void {
    this.runs++;
    this.inconclusive++;
    this.unfinished.push(description);
  }

  /** Lowest seed first. */
  get sortedCauses(): Cause[] {
    return [...this.causes.values()].sort((a, b) => (a.first.seed < b.first.seed ? -1 : 1));
  }

  get neverHeld(): string[] {
    return [...this.sometimes].flatMap(([name, held]) => (held ? [] : name));
  }

  get verdict(): Verdict {
    if (this.failures > 0) return 'failed';
    // A run that failed in another way may have ended before the symptom could show.
    return this.runs > this.inconclusive + this.others ? 'passed' : 'inconclusive';
  }
}
