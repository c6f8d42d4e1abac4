// A guest that is stuck in a busy loop passes virtual time slowly, so its run could hold up a job for hours.
import { indented } from '../base/words.ts';
import { describeNodes } from '../run/ending.ts';
import type { Outcome } from '../run/outcome.ts';
import type { Run } from '../run/run.ts';
import type { Extension } from '../run/setup.ts';
import { roughDuration } from '../spec/duration.ts';
import { NEVER } from '../timeline/time.ts';

const LOOK_MS = 250;
/** A run is named once it has taken this long, and this many times the slowest that has finished. */
const LEAST_PATIENCE_MS = 5000;
const TIMES_THE_SLOWEST = 10;
/** Until one has finished, only silence tells a stuck run from a long one. */
const LONGEST_SILENCE_MS = 60_000;
/** One that will reach its `until` this soon is left to fail there. */
const BEARABLE_WAIT_MS = 120_000;

/** Watches one attempt at a time, through its rehearsal, its boot and its run. */
export class Patience implements Extension {
  private run: Run | undefined;
  private attempt = { name: '', startMs: 0, slowestMs: 0, heardMs: 0, isNamed: false };
  private lastLook = { atMs: 0, reachedNs: 0n };
  private verdict: Outcome | undefined;

  constructor(private readonly notice: (text: string) => void) {}

  /** `slowestMs` is 0 until a run has finished. */
  async watch<Result>(name: string, slowestMs: number, work: () => Promise<Result>): Promise<Result> {
    const startMs = performance.now();
    this.attempt = { name, startMs, slowestMs, heardMs: startMs, isNamed: false };
    this.verdict = this.run = undefined;
    const timer = setInterval(() => this.look(), LOOK_MS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  get hasRunOut(): boolean {
    return this.verdict !== undefined;
  }

  attach(run: Run): void {
    this.run = run;
    this.lastLook = { atMs: performance.now(), reachedNs: run.state.world.timeline.nowNs };
    if (this.verdict) run.abandon(this.verdict);
  }

  /** For a run that only `giveUp` may end. */
  unhurried(): Extension {
    return {
      attach: (run) => {
        this.attach(run);
        this.attempt.slowestMs = Infinity;
      },
    };
  }

  output(): void {
    this.attempt.heardMs = performance.now();
  }

  private describe(): Outcome {
    const { name, startMs } = this.attempt;
    const taken = `${name} has taken ${Math.round((performance.now() - startMs) / 1000)}s`;
    if (!this.run) return { end: 'stuck', reason: taken, details: [] };
    const { state, schedule } = this.run;
    const reached = `${roughDuration(state.world.timeline.nowNs)} of its ${roughDuration(schedule.untilNs ?? NEVER)}`;
    const advice = 'with a shorter --until, a workload that is stuck fails sooner';
    const reason = `${taken} to reach ${reached} of virtual time, and may be stuck in a busy loop; ${advice}`;
    return { end: 'stuck', reason, details: describeNodes(state) };
  }

  giveUp(): void {
    this.run?.abandon((this.verdict ??= this.describe()));
  }

  private look(): void {
    if (!this.run) return;
    const { startMs, slowestMs, heardMs } = this.attempt;
    const nowMs = performance.now();
    const patienceMs = Math.max(LEAST_PATIENCE_MS, TIMES_THE_SLOWEST * slowestMs);
    const waitedMs = nowMs - (slowestMs > 0 ? startMs : heardMs);
    if (waitedMs < patienceMs) return;
    const { nowNs } = this.run.state.world.timeline;
    const nsPerMs = Number(nowNs - this.lastLook.reachedNs) / (nowMs - this.lastLook.atMs);
    if (Number((this.run.schedule.untilNs ?? NEVER) - nowNs) < nsPerMs * BEARABLE_WAIT_MS) return;
    if (waitedMs > (slowestMs > 0 ? 2 * patienceMs : LONGEST_SILENCE_MS)) return this.giveUp();
    if (this.attempt.isNamed) return;
    this.attempt.isNamed = true;
    const { reason, details } = this.describe();
    this.notice([reason, ...indented(details)].join('\n'));
  }
}
