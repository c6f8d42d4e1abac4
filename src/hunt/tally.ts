import { counted, listed } from '../base/words.ts';
import type { Evidence } from '../checks/check.ts';
import { likeness } from '../run/outcome.ts';
import { describeTest, type FailedTest, testSignature } from '../run/test-runners.ts';
import { decide, type Decision, demandsOf, SOUND_RUN } from '../run/verdict.ts';
import type { Scenario } from '../spec/scenario.ts';
import type { WorkEnd } from './crew.ts';
import { Coverage } from './guide/coverage.ts';
import { causeOf, type SeedReport } from './plan.ts';

const SEEDS_KEPT = 5;
const MOST_REASONS = 20;
const LEAST_RUNS_IN_A_BUDGET = 10;

/** Runs that ended alike. */
export interface Cause {
  count: number;
  /** The lowest few seeds. */
  reports: [SeedReport, ...SeedReport[]];
}

function addOne(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

const bySeed = (a: SeedReport, b: SeedReport) => Math.sign(Number(a.seed - b.seed));

function addTo(causes: Map<string, Cause>, key: string, report: SeedReport): void {
  const { count = 0, reports = [] } = causes.get(key) ?? {};
  causes.set(key, {
    count: count + 1,
    reports: [...reports, report].sort(bySeed).slice(0, SEEDS_KEPT) as Cause['reports'],
  });
}

function asFailureOf(test: FailedTest, report: SeedReport): SeedReport {
  const signature = testSignature(test.name);
  return {
    ...report,
    tests: [test],
    reason: describeTest(test),
    signature,
    result: report.result && { ...report.result, signature },
  };
}

const sorted = (causes: Map<string, Cause>) => [...causes.values()].sort((a, b) => bySeed(a.reports[0], b.reports[0]));

/** What a search has seen so far. Its size does not grow with the number of seeds. */
export class Tally {
  runs = 0;
  failures = 0;
  inconclusive = 0;
  /** Failures without the symptom that was asked for. */
  others = 0;
  forks = 0;
  private ownBoots = 0;
  private readonly sharedBoots = new Set<string>();
  /** How many there are, when the hunt goes through them. */
  crashPoints: number | undefined;
  firstOther: SeedReport | undefined;
  coverage: Coverage | undefined;
  /** The runs in which a test runner could have said which tests pass. */
  testedRuns = 0;
  readonly stuck: SeedReport[] = [];
  /** What is known of each failure that a cold run did not bear out. */
  readonly unrepeatable: string[][] = [];
  readonly fired = new Map<string, number>();
  /** In how many seeds each known failure happened. */
  readonly open = new Map<string, number>();
  readonly sometimes = new Map<string, boolean>();
  private readonly causes = new Map<string, Cause>();
  private readonly doubts = new Map<string, Cause>();
  /** True for each demand that some sound run has met. */
  private readonly evidence: Evidence = {};

  add(report: SeedReport): void {
    this.runs++;
    if (report.isFork) this.forks++;
    if (report.sharedBoot === undefined) this.ownBoots++;
    else this.sharedBoots.add(report.sharedBoot);
    this.crashPoints = report.crashPoints;
    for (const kind of report.fired) addOne(this.fired, kind);
    for (const known of report.open) addOne(this.open, known);
    for (const [name, held] of Object.entries(report.sometimes)) {
      this.sometimes.set(name, held || !!this.sometimes.get(name));
    }
    if (report.tests || (report.verdict !== 'failed' && report.verdict !== 'other' && !report.isStuck)) {
      this.testedRuns++;
    }
    if (report.verdict === 'failed') {
      this.failures++;
      for (const each of report.tests?.map((test) => asFailureOf(test, report)) ?? [report]) {
        addTo(this.causes, causeOf(each), each);
      }
    } else if (report.verdict === 'other') {
      this.others++;
      this.firstOther ??= report;
    } else this.addEvidence(report);
  }

  private addEvidence(report: SeedReport): void {
    const isSound = isSoundRun(report);
    for (const [demand, found] of Object.entries(report.evidence)) {
      if (this.evidence[demand] !== true && (isSound || found !== true)) this.evidence[demand] = found;
    }
    if (report.verdict === 'passed') return;
    this.inconclusive++;
    const key = likeness(report.reason);
    if (report.isStuck) this.stuck.push(report);
    else if (this.doubts.has(key) || this.doubts.size < MOST_REASONS) addTo(this.doubts, key, report);
  }

  /** A failure counts only if it can be repeated. When none of a cause's can, its other seeds are in doubt too. */
  retract(report: SeedReport, description: string[]): void {
    const key = causeOf(report);
    const { count, reports } = this.causes.get(key)!;
    const [next, ...more] = reports.filter((other) => other !== report);
    if (next) this.causes.set(key, { count: count - 1, reports: [next, ...more] });
    else this.causes.delete(key);
    this.failures = this.causes.size === 0 ? 0 : Math.max(1, this.failures - (next ? 1 : count));
    this.inconclusive += next ? 1 : count;
    this.unrepeatable.push(description);
  }

  /** Each drew other random values. */
  get boots(): number {
    return this.ownBoots + this.sharedBoots.size;
  }

  get finished(): number {
    return this.runs - this.stuck.length;
  }

  private isConstant({ count, reports }: Cause): boolean {
    return reports[0].tests !== undefined && count === this.testedRuns;
  }

  /** Lowest seed first. A test is a finding once it has passed in some run too. */
  get findings(): Cause[] {
    return sorted(this.causes).filter((cause) => !this.isConstant(cause));
  }

  get alwaysFailing(): Cause[] {
    return sorted(this.causes).filter((cause) => this.isConstant(cause));
  }

  get sortedCauses(): Cause[] {
    return [...this.findings, ...this.alwaysFailing];
  }

  /** Why runs that reached their end were inconclusive. */
  get sortedDoubts(): Cause[] {
    return sorted(this.doubts);
  }

  /** Whether something new showed in the last third of the runs. */
  get isStillFinding(): boolean {
    return 3 * (this.coverage?.lastNewsRun ?? 0) > 2 * this.runs;
  }

  get neverHeld(): string[] {
    return [...this.sometimes].flatMap(([name, held]) => (held ? [] : name));
  }

  private evidenceOfSearch(end: WorkEnd): Evidence {
    const { finished, stuck, unrepeatable } = this;
    const tooFew = `only ${counted(finished, 'run')} finished, and a pass needs ${LEAST_RUNS_IN_A_BUDGET}; raise --budget`;
    const seeds = stuck.map(({ seed }) => `${seed}`);
    return {
      'the search':
        end === 'interrupt' ? 'it was interrupted' : end === 'done' || finished >= LEAST_RUNS_IN_A_BUDGET || tooFew,
      'every run': stuck.length === 0 || `${listed('seeds were left stuck', seeds).join()}`,
      'every failure': unrepeatable.length === 0 || 'a seed failed once and not again',
      // A run that failed in another way may have ended before the symptom could show.
      'the symptom': this.others === 0 || this.others < finished || 'no run passed, and none showed the symptom',
    };
  }

  /** `more` is what else the caller demands. */
  decide(scenario: Scenario, end: WorkEnd, more: Evidence = {}): Decision {
    const own = { ...this.evidenceOfSearch(end), ...more };
    const decision = decide(this.failures > 0, [...Object.keys(own), ...demandsOf(scenario)], {
      ...this.evidence,
      ...own,
    });
    // Whatever kept every run from counting is the news, and not all that therefore went unjudged.
    const told = Object.values({ ...this.evidence, ...own });
    const news = decision.lacks.filter(
      (lack) => told.includes(lack) && !this.stuck.some(({ reason }) => reason === lack),
    );
    return { ...decision, lacks: news.length > 0 ? news : decision.lacks };
  }
}

export function isSoundRun({ evidence, isStuck }: SeedReport): boolean {
  return !isStuck && SOUND_RUN.every((demand) => (evidence[demand] ?? true) === true);
}
