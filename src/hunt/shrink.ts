// Cuts a failing schedule down, for as long as the same failure remains.
import { isDeepStrictEqual } from 'node:util';
import { isFault } from '../faults/describe.ts';
import { Launcher } from '../record/launcher.ts';
import { observeCalls } from '../record/rehearse.ts';
import { Patience } from '../run/patience.ts';
import type { RunResult } from '../run/result.ts';
import { reseedTimeNs } from '../run/schedule.ts';
import type { EventSpec, Schedule } from '../spec/scenario.ts';
import { later, SECOND } from '../timeline/time.ts';
import { isSameFailure } from './confirm.ts';
import { LONGEST_TIMER_MS } from './crew.ts';
import { withPaceWrittenOut } from './even-pace.ts';
import { anchoredVersions, isAdrift, SIMPLIFICATIONS } from './simplify.ts';

/** Dropping faults matters more than polishing them, so it may take longer. */
const DROP_TRIES = 300;
const SIMPLIFY_TRIES = 40;
const OTHER_SEEDS = 6n;
const FEW_FAULTS = 3;
/** How far past a fault its next call may lie. */
const LOOK_AHEAD_NS = 10n * SECOND;

const LEAST_OVERTIME_NS = SECOND;

export interface ShrinkLimits {
  budgetMs: number;
  signal?: AbortSignal;
}

/** What shrinking needs to know of a failure. */
export interface Found {
  schedule: Schedule;
  result: Pick<RunResult, 'signature' | 'firings' | 'virtualTimeNs'>;
}

export interface Shrunk {
  schedule: Schedule;
  tries: number;
}

class Shrinker {
  tries = 0;
  private lastTry = DROP_TRIES;
  private readonly deadlineMs: number;
  private slowestMs = 0;
  private readonly rejected: EventSpec[][] = [];

  constructor(
    private readonly launcher: Launcher,
    private readonly patience: Patience,
    public schedule: Schedule,
    private result: Found['result'],
    private readonly limits: ShrinkLimits,
  ) {
    this.deadlineMs = performance.now() + limits.budgetMs;
  }

  private get mayTry(): boolean {
    return this.tries < this.lastTry && performance.now() < this.deadlineMs && !this.limits.signal?.aborted;
  }

  /** A smaller schedule can send a guest into an endless loop. */
  private async attempt<Result>(work: () => Promise<Result>): Promise<Result> {
    const startMs = performance.now();
    const result = await this.patience.during('a smaller schedule', this.slowestMs, work);
    if (!this.patience.hasRunOut) this.slowestMs = Math.max(this.slowestMs, performance.now() - startMs);
    return result;
  }

  private get faults(): EventSpec[] {
    return this.schedule.events.filter(isFault);
  }

  /** Most tries do not fail, and need not run to their end to show it. One that would fail much later is no simpler. */
  private patientUntilNs(): bigint {
    const { virtualTimeNs, firings } = this.result;
    const lastNs = firings.findLast(({ fired }) => fired)?.atNs ?? 0n;
    return virtualTimeNs + later(virtualTimeNs - lastNs, LEAST_OVERTIME_NS);
  }

  /** Keeps the change if the run fails in the same way. */
  private async adopt(change: Partial<Schedule>): Promise<boolean> {
    if (!this.mayTry) return false;
    this.tries++;
    const schedule = { ...this.schedule, ...change };
    const changed = this.result.firings.find(
      ({ id }) => !schedule.events.some((event) => event.id === id && this.schedule.events.includes(event)),
    );
    const options = { branchNs: change.seed === undefined && change.pace === undefined ? changed?.atNs : undefined };
    const result = await this.attempt(() => this.launcher.runUntil(schedule, this.patientUntilNs(), options));
    const reseedNs = reseedTimeNs(schedule) ?? 0n;
    if (!result || !isSameFailure(result, this.result) || result.firings.some(({ atNs }) => atNs < reseedNs)) {
      return false;
    }
    this.schedule = schedule;
    this.result = result;
    return true;
  }

  private without(dropped: EventSpec[]): EventSpec[] {
    return this.schedule.events.filter((event) => !dropped.includes(event));
  }

  /** Starts and healings stay for as long as they do something: without them a node would stall for a dull reason. */
  private async dropIdleEvents(): Promise<void> {
    const effects = new Map(this.result.firings.map(({ id, fired }) => [id, fired]));
    const idle = this.schedule.events.filter((event) =>
      isFault(event) ? !effects.get(event.id) : !effects.has(event.id),
    );
    if (idle.length > 0) await this.adopt({ events: this.without(idle) });
  }

  private faultsByFiring(): EventSpec[] {
    const position = ({ id }: EventSpec) => this.result.firings.findIndex((firing) => firing.id === id);
    return this.faults.sort((a, b) => position(a) - position(b));
  }

  /** Delta debugging. The earliest go first, since the cause is usually among the last. */
  private async dropFaults(): Promise<void> {
    for (let size = Math.ceil(this.faults.length / 2); size >= 1;) {
      const before = this.faults.length;
      for (let at = 0; at < this.faults.length;) {
        if (!(await this.adopt({ events: this.without(this.faultsByFiring().slice(at, at + size)) }))) at += size;
      }
      if (size > 1 || this.faults.length === before) size = size > 1 ? Math.ceil(size / 2) : 0;
    }
  }

  /** A fault may be needed only because it shifts what comes after. Another seed can do that without it. */
  private async dropWithOtherSeeds(): Promise<boolean> {
    const { seed, bootSeed } = this.schedule;
    const sharesBoot = reseedTimeNs(this.schedule) !== undefined;
    for (let offset = 1n; offset <= OTHER_SEEDS; offset++) {
      const other = BigInt.asUintN(64, seed + (offset << 32n));
      for (const fault of this.faultsByFiring()) {
        if (await this.adopt({ events: this.without([fault]), seed: other, bootSeed: sharesBoot ? bootSeed : other })) {
          return true;
        }
      }
    }
    return false;
  }

  private async adoptOneOf(event: EventSpec, versions: EventSpec[]): Promise<boolean> {
    for (const version of versions) {
      const events = this.schedule.events.map((other) => (other === event ? version : other));
      if (this.rejected.some((earlier) => isDeepStrictEqual(earlier, events))) continue;
      if (await this.adopt({ events })) return true;
      this.rejected.push(events);
    }
    return false;
  }

  private async simplify(id: string): Promise<void> {
    const notBeforeNs = reseedTimeNs(this.schedule) ?? 0n;
    for (const versionsOf of SIMPLIFICATIONS) {
      let event;
      do event = this.schedule.events.find((candidate) => candidate.id === id);
      while (event && (await this.adoptOneOf(event, versionsOf(event, notBeforeNs))));
    }
  }

  /** A time or the count of a clock read means nothing after an edit, where a site still does. */
  private async anchorOnSites(): Promise<void> {
    for (const event of this.faultsByFiring().filter(isAdrift).slice(-FEW_FAULTS)) {
      const firedNs = this.result.firings.find(({ id }) => id === event.id)?.atNs;
      if (firedNs === undefined || !this.mayTry) continue;
      const without = { ...this.schedule, events: this.without([event]) };
      const { profile } = await this.attempt(() => observeCalls(this.launcher, without, firedNs + LOOK_AHEAD_NS));
      await this.adoptOneOf(event, anchoredVersions(event, firedNs, profile.sites));
    }
  }

  private async writeOutPace(): Promise<void> {
    if (this.schedule.pace === 'even' || !this.mayTry) return;
    const { log } = await this.attempt(() =>
      observeCalls(this.launcher, this.schedule, this.result.virtualTimeNs + 1n),
    );
    await this.adopt(withPaceWrittenOut(this.schedule, log));
  }

  async shrink(): Promise<void> {
    // The budget also ends the run that is in hand.
    const giveUp = () => this.patience.giveUp();
    const timer = setTimeout(giveUp, Math.min(this.limits.budgetMs, LONGEST_TIMER_MS));
    this.limits.signal?.addEventListener('abort', giveUp);
    await this.takeSteps().finally(() => {
      clearTimeout(timer);
      this.limits.signal?.removeEventListener('abort', giveUp);
    });
  }

  private async takeSteps(): Promise<void> {
    await this.dropIdleEvents();
    if (this.schedule.pace !== 'even') await this.adopt({ pace: 'even' });
    if (this.faults.length > 2) await this.adopt({ events: this.without(this.faultsByFiring().slice(0, -1)) });
    if (this.schedule.pace !== 'even') await this.dropFaults();
    await this.writeOutPace();
    do await this.dropFaults();
    while (this.faults.length > FEW_FAULTS && (await this.dropWithOtherSeeds()));
    this.lastTry = this.tries + SIMPLIFY_TRIES;
    await this.anchorOnSites();
    for (const { id } of this.faults) await this.simplify(id);
    this.lastTry = Infinity;
    await this.dropIdleEvents();
  }
}

/** The patience must be one of the launcher's extensions. */
export async function shrink(
  launcher: Launcher,
  patience: Patience,
  { schedule, result }: Found,
  limits: ShrinkLimits,
): Promise<Shrunk> {
  const shrinker = new Shrinker(launcher, patience, schedule, result, limits);
  await shrinker.shrink();
  return { schedule: shrinker.schedule, tries: shrinker.tries };
}
