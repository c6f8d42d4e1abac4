// Cuts a failing schedule down, for as long as the same failure remains.
import { isFault } from '../faults/describe.ts';
import type { Launcher } from '../record/launcher.ts';
import type { RunResult } from '../run/result.ts';
import { reseedTimeNs, type Schedule } from '../run/schedule.ts';
import type { EventSpec } from '../spec/scenario.ts';
import { simplerVersions } from './simplify.ts';

/** Dropping faults matters more than polishing them, so it may take longer. */
const DROP_TRIES = 300;
const SIMPLIFY_TRIES = 40;
const OTHER_SEEDS = 6n;
const FEW_FAULTS = 3;

export interface ShrinkLimits {
  budgetMs: number;
  signal?: AbortSignal;
}

class Shrinker {
  tries = 0;
  private lastTry = DROP_TRIES;
  private readonly deadlineMs: number;

  constructor(
    private readonly launcher: Launcher,
    public schedule: Schedule,
    private result: RunResult,
    private readonly limits: ShrinkLimits,
  ) {
    this.deadlineMs = performance.now() + limits.budgetMs;
  }

  private get faults(): EventSpec[] {
    return this.schedule.events.filter(isFault);
  }

  /** Keeps the change if the run fails in the same way. */
  private async adopt(change: Partial<Schedule>): Promise<boolean> {
    if (this.tries >= this.lastTry || performance.now() > this.deadlineMs || this.limits.signal?.aborted) return false;
    this.tries++;
    const schedule = { ...this.schedule, ...change };
    const result = await this.launcher.run(schedule);
    const reseedNs = reseedTimeNs(schedule) ?? 0n;
    const same = result.verdict === 'failed' && result.signature === this.result.signature;
    if (!same || result.firings.some(({ atNs }) => atNs < reseedNs)) return false;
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

  private async simplify(id: string): Promise<void> {
    const event = this.schedule.events.find((candidate) => candidate.id === id)!;
    for (const version of simplerVersions(event, reseedTimeNs(this.schedule) ?? 0n)) {
      if (await this.adopt({ events: this.schedule.events.map((other) => (other === event ? version : other)) })) {
        return this.simplify(id);
      }
    }
  }

  async shrink(): Promise<void> {
    await this.dropIdleEvents();
    if (this.faults.length > 2) await this.adopt({ events: this.without(this.faultsByFiring().slice(0, -1)) });
    do await this.dropFaults();
    while (this.faults.length > FEW_FAULTS && (await this.dropWithOtherSeeds()));
    this.lastTry = this.tries + SIMPLIFY_TRIES;
    for (const { id } of this.faults) await this.simplify(id);
    this.lastTry = Infinity;
    await this.dropIdleEvents();
  }
}

/** Undefined if the schedule does not fail to begin with. */
export async function shrink(launcher: Launcher, schedule: Schedule, limits: ShrinkLimits) {
  const result = await launcher.run(schedule);
  if (result.verdict !== 'failed') return undefined;
  const shrinker = new Shrinker(launcher, schedule, result, limits);
  await shrinker.shrink();
  return { schedule: shrinker.schedule, tries: shrinker.tries, faultsBefore: schedule.events.filter(isFault).length };
}
