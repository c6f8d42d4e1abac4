// Tries seeds one after another in this process. What a seed does depends on the plan and the seed alone.
import { join } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { isOpening } from '../faults/chaos-kinds.ts';
import { aftermathsIn, siteKey } from '../faults/sites/aftermath.ts';
import { Launcher } from '../record/launcher.ts';
import { type Rehearsal, rehearse } from '../record/rehearse.ts';
import { Patience } from '../run/patience.ts';
import type { RunResult } from '../run/result.ts';
import { branchTimeNs, completeSchedule, needsRehearsal, sharedBootSeed, withSeeds } from '../run/schedule.ts';
import type { Schedule } from '../spec/scenario.ts';
import { earlier } from '../timeline/time.ts';
import { type CrashPoint, crashPointsOf } from './crash-points.ts';
import { bootsAlone, type HuntPlan, type SeedReport, startsWarm, type Trial } from './plan.ts';
import { type Found, shrink, type ShrinkLimits, type Shrunk } from './shrink.ts';
import { showsSymptom } from './symptom.ts';

const MOST_CAUSES_KEPT = 20;

export class Hunter {
  readonly patience: Patience;
  private readonly launcher: Launcher;
  private rehearsed: (Rehearsal & { bootSeed: bigint }) | undefined;
  private crashPoints: CrashPoint[] | undefined;
  /** By signature: the lowest seed whose run is on disk. */
  private readonly kept = new Map<string | undefined, bigint>();

  constructor(
    readonly plan: HuntPlan,
    notice: (text: string) => void,
  ) {
    const { setup, inputs, snapshots } = plan;
    this.patience = new Patience(notice);
    this.launcher = new Launcher({ ...setup, notice }, { inputs, snapshots, extensions: [this.patience] });
  }

  private async rehearsalFor(schedule: Schedule): Promise<Rehearsal> {
    const { bootSeed, untilNs } = schedule;
    if (this.rehearsed?.bootSeed === bootSeed) return this.rehearsed;
    // Under another seed than its own, as are the runs that will fork from it.
    const forkable = { ...schedule, seed: bootSeed ^ 1n };
    const rehearsal = await rehearse(this.launcher, forkable, this.plan.crashPoints ? untilNs : undefined);
    if (!this.patience.hasRunOut) this.rehearsed = { ...rehearsal, bootSeed };
    return rehearsal;
  }

  private async withCrashPoint(seeded: Schedule): Promise<Schedule> {
    const { profile, latestPointNs } = await this.rehearsalFor(seeded);
    if (this.patience.hasRunOut) return seeded;
    const points = (this.crashPoints ??= crashPointsOf(seeded, profile));
    if (points.length === 0) {
      throw new UsageError('--crash-points: no node changes its disk, so there is nothing to try');
    }
    const { atNs, event } = points[Number((seeded.seed - this.plan.firstSeed) % BigInt(points.length))]!;
    // The seed takes over just before the cut, so each run forks a little later than the last.
    const pointNs = earlier(BigInt(atNs), latestPointNs);
    return completeSchedule({ ...seeded, chaos: undefined, events: [...seeded.events, event] }, profile, pointNs);
  }

  async scheduleOf(seed: bigint, shunned: string[] = []): Promise<Schedule> {
    const { scenario, crashPoints, firstSeed, midnightMs } = this.plan;
    const chaos = scenario.chaos && {
      ...scenario.chaos,
      kinds: scenario.chaos.kinds.filter((kind) => !shunned.includes(kind)),
    };
    const bootedBy = (bootSeed: bigint) => withSeeds({ ...scenario, seed, bootSeed }, midnightMs);
    const seeded = bootedBy(scenario.bootSeed ?? sharedBootSeed(crashPoints ? firstSeed : seed));
    if (crashPoints) return this.withCrashPoint(seeded);
    if (!needsRehearsal(seeded)) return seeded;
    const { profile, bootPointNs, warmPointNs } = await this.rehearsalFor(seeded);
    const booted = scenario.bootSeed === undefined && bootsAlone(seed, profile) ? bootedBy(seed) : seeded;
    return completeSchedule({ ...booted, chaos }, profile, startsWarm(seed) ? warmPointNs : bootPointNs, seeded);
  }

  private verdictOf(result: RunResult): SeedReport['verdict'] {
    const { match } = this.plan;
    return result.verdict === 'failed' && match !== undefined && !showsSymptom(result, match)
      ? 'other'
      : result.verdict;
  }

  private folderFor(result: RunResult): string | undefined {
    const { seed, signature } = result;
    if (this.plan.keptIn === undefined || this.verdictOf(result) !== 'failed') return undefined;
    if (seed >= (this.kept.get(signature) ?? seed + 1n) || this.kept.size >= MOST_CAUSES_KEPT) return undefined;
    this.kept.set(signature, seed);
    return join(this.plan.keptIn, `${seed}-${process.pid}`);
  }

  /** `slowestMs` is the time of the slowest run that any job has finished. */
  try(trial: Trial, slowestMs = 0): Promise<SeedReport> {
    const startMs = performance.now();
    const { seed } = trial;
    return this.patience.during(`seed ${seed}`, slowestMs, async () => {
      const schedule = trial.schedule ?? (await this.scheduleOf(seed, trial.shunned));
      // A branch needs a shared boot, and must not rest on what this host happened to measure.
      const isLogged = trial.isWatched === true && schedule.bootSeed !== seed && !schedule.events.some(isOpening);
      let folder: string | undefined;
      const folderFor = (result: RunResult) => (folder = this.folderFor(result));
      const result = await this.launcher.run(schedule, { folderFor, isLogged, branchNs: branchTimeNs(schedule) });
      const { reason, signature, place, tests, evidence, digest, end, log } = result;
      const verdict = this.verdictOf(result);
      const isStuck = end === 'stuck' || end === 'flood';
      const fired = result.firings.filter((firing) => firing.fired);
      const firedIds = fired.map(({ id }) => id);
      const hit = schedule.events.flatMap(({ id, trigger }) =>
        'on' in trigger && firedIds.includes(id) ? trigger.on : [],
      );
      const kinds = new Map(schedule.events.map(({ id, drawn, action }) => [id, drawn ?? action.type]));
      return {
        seed,
        verdict,
        reason,
        details: isStuck ? result.details : [],
        signature,
        place,
        tests,
        evidence,
        isStuck,
        wallMs: performance.now() - startMs,
        digest,
        sharedBoot: schedule.bootSeed === seed ? undefined : `${schedule.bootSeed}`,
        isFork: result.isFork,
        fired: [...result.standingFaults, ...firedIds.map((id) => kinds.get(id)!)],
        firedIds,
        visitedBytes: result.visitedBytes,
        sometimes: result.sometimes ?? {},
        open: (result.open ?? []).map(({ check, match }) => `${check}: ${match}`),
        faultedSites: hit.map((anchor) => siteKey(anchor.node, anchor)),
        aftermaths: isLogged && log && !isStuck && result.exactlyReplayable ? aftermathsIn(log, fired) : undefined,
        rehearsal: seed === this.plan.firstSeed && this.plan.guide !== false ? this.rehearsed : undefined,
        schedule: result.verdict === 'failed' || isLogged ? schedule : undefined,
        result:
          result.verdict === 'failed'
            ? { signature, firings: result.firings, virtualTimeNs: result.virtualTimeNs }
            : undefined,
        folder,
        crashPoints: this.crashPoints?.length,
      };
    });
  }

  /** From the snapshots that the search has left. */
  shrink(found: Found, limits: ShrinkLimits): Promise<Shrunk> {
    return shrink(this.launcher, this.patience, found, limits);
  }

  dispose(): void {
    this.launcher.dispose();
  }
}
