// Tries seeds one after another in this process. What a seed does depends on the plan and the seed alone.
import { UsageError } from '../base/errors.ts';
import { Launcher } from '../record/launcher.ts';
import { type Rehearsal, rehearse } from '../run/rehearse.ts';
import type { RunResult } from '../run/result.ts';
import { completeSchedule, needsRehearsal, type Schedule, withSeeds } from '../run/schedule.ts';
import type { RunSetup } from '../run/setup.ts';
import { type CrashPoint, crashPointsOf } from './crash-points.ts';
import { watchOverdue } from './overdue.ts';
import { batchStart, type HuntPlan, type SeedReport, startsWarm } from './plan.ts';
import { showsSymptom } from './symptom.ts';

export class Hunter {
  private readonly setup: RunSetup;
  private readonly launcher: Launcher;
  private rehearsed: (Rehearsal & { bootSeed: bigint }) | undefined;
  private slowestMs = 0;
  private crashPoints: CrashPoint[] | undefined;

  constructor(
    readonly plan: HuntPlan,
    notice: (text: string) => void,
  ) {
    this.setup = { ...plan.setup, notice };
    this.launcher = new Launcher(this.setup, [], plan.snapshots);
  }

  private async rehearsalFor(schedule: Schedule): Promise<Rehearsal> {
    const { bootSeed, untilNs } = schedule;
    if (this.rehearsed?.bootSeed !== bootSeed) {
      this.rehearsed = {
        ...(await rehearse(schedule, this.setup, this.plan.crashPoints ? untilNs : undefined)),
        bootSeed,
      };
    }
    return this.rehearsed;
  }

  private async withCrashPoint(seeded: Schedule): Promise<Schedule> {
    const { profile, bootPointNs } = await this.rehearsalFor(seeded);
    const points = (this.crashPoints ??= crashPointsOf(seeded, profile));
    if (points.length === 0) {
      throw new UsageError('--crash-points: no node changes its disk, so there is nothing to try');
    }
    const { atNs, event } = points[Number((seeded.seed - this.plan.firstSeed) % BigInt(points.length))]!;
    const bootSeed = atNs < bootPointNs ? seeded.seed : seeded.bootSeed;
    return completeSchedule(
      { ...seeded, bootSeed, chaos: undefined, events: [...seeded.events, event] },
      profile,
      bootPointNs,
    );
  }

  async scheduleOf(seed: bigint): Promise<Schedule> {
    const { scenario, crashPoints, firstSeed } = this.plan;
    const seeded = withSeeds({
      ...scenario,
      seed,
      bootSeed: scenario.bootSeed ?? batchStart(crashPoints ? firstSeed : seed),
    });
    if (crashPoints) return this.withCrashPoint(seeded);
    if (!needsRehearsal(seeded)) return seeded;
    const { profile, bootPointNs, warmPointNs } = await this.rehearsalFor(seeded);
    return completeSchedule(seeded, profile, startsWarm(seed) ? warmPointNs : bootPointNs);
  }

  private verdictOf(result: RunResult): SeedReport['verdict'] {
    const { match } = this.plan;
    return result.verdict === 'failed' && match !== undefined && !showsSymptom(result, match)
      ? 'other'
      : result.verdict;
  }

  async try(seed: bigint, overdue: (description: string) => void = () => {}): Promise<SeedReport> {
    const startMs = performance.now();
    const schedule = await this.scheduleOf(seed);
    // A rehearsal tells what to expect of a job's first seed.
    const expectedMs = Math.max(this.slowestMs, performance.now() - startMs);
    const result = await this.launcher.run(schedule, [watchOverdue(expectedMs, overdue)]);
    this.slowestMs = Math.max(this.slowestMs, performance.now() - startMs);
    const verdict = this.verdictOf(result);
    const types = new Map(schedule.events.map(({ id, action }) => [id, action.type]));
    // Chaos names its faults for their kind.
    const kindOf = (id: string) => /^([a-z-]+)-\d+\+*$/.exec(id)?.[1] ?? types.get(id)!;
    return {
      seed,
      verdict,
      reason: result.reason,
      signature: result.signature,
      digest: result.digest,
      fired: result.firings.filter((firing) => firing.fired).map(({ id }) => kindOf(id)),
      sometimes: result.sometimes ?? {},
      open: (result.open ?? []).map(({ check, match }) => `${check}: ${match}`),
      schedule: verdict === 'failed' ? schedule : undefined,
      crashPoints: this.crashPoints?.length,
    };
  }

  dispose(): void {
    this.launcher.dispose();
  }
}
