// Says why a run takes so long, and gives up one that nobody waits for: stuck in a busy loop, it could take hours.
import { indented } from '../base/words.ts';
import { nameOnNode } from '../kernel/waiting.ts';
import { roughDuration } from '../spec/duration.ts';
import { HOUR, MILLISECOND, NEVER } from '../timeline/time.ts';
import { describeNodes } from './ending.ts';
import type { Outcome } from './outcome.ts';
import type { Run } from './run.ts';
import type { Extension } from './setup.ts';

const LOOK_MS = 250;
/** A run is named once it has taken this long, and this many times the slowest that has finished. */
const LEAST_PATIENCE_MS = 5000;
const TIMES_THE_SLOWEST = 10;
/** Until one has finished, only silence tells a stuck run from a long one. */
const LONGEST_SILENCE_MS = 60_000;
/** One that will reach its `until` this soon is left to fail there. */
const BEARABLE_WAIT_MS = 120_000;

/** A loop that polls, with a call now and then, is never parked and may need hours to reach the timer that it awaits. */
const CRAWL = { afterMs: 10_000, leastProgressNs: 100n * MILLISECOND };

/** Inside `during`, it follows one attempt through its rehearsal, its boot and its run. Outside, it only explains. */
export class Patience implements Extension {
  private run: Run | undefined;
  private attempt = { name: '', startMs: 0, slowestMs: Infinity, isNamed: false };
  private heard = { atMs: 0, reachedNs: 0n };
  private moved = this.heard;
  private hasExplained = false;
  private lastLook = { atMs: 0, reachedNs: 0n };
  private verdict: Outcome | undefined;

  constructor(private readonly notice: (text: string) => void) {}

  /** `slowestMs` is 0 until a run has finished. */
  async during<Result>(name: string, slowestMs: number, work: () => Promise<Result>): Promise<Result> {
    const startMs = performance.now();
    this.attempt = { name, startMs, slowestMs, isNamed: false };
    this.verdict = this.run = undefined;
    const timer = setInterval(() => this.review(), LOOK_MS);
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
    this.lastLook = this.heard = this.moved = this.moment();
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

  private moment() {
    return { atMs: performance.now(), reachedNs: this.run?.state.world.timeline.nowNs ?? 0n };
  }

  output(): void {
    this.heard = this.moved = this.moment();
  }

  breathe(): void {
    if (!this.run || this.hasExplained || this.attempt.slowestMs < Infinity) return;
    const why = this.whyCrawling(this.run) ?? this.whyEndless(this.run);
    if (why !== undefined) this.notice(why);
    this.hasExplained = why !== undefined;
  }

  private whyCrawling({ state }: Run): string | undefined {
    const { running } = state.world.scheduler;
    const now = this.moment();
    const progressNs = now.reachedNs - this.moved.reachedNs;
    if (progressNs > CRAWL.leastProgressNs || !running) this.moved = now;
    if (!running || now.atMs - this.moved.atMs < CRAWL.afterMs) return undefined;
    return (
      `${nameOnNode(running.owner)} is busy: virtual time has moved only ${roughDuration(progressNs)} in ` +
      `${CRAWL.afterMs / 1000}s. Computing takes none, so a loop that polls for a timer's effect needs a sleep in it`
    );
  }

  /** A sealed run with no limit can tick for ever on a forgotten timer. That must not look like a hang. */
  private whyEndless({ state, schedule }: Run): string | undefined {
    const { atMs, reachedNs } = this.moment();
    const isLongSilent = reachedNs - this.heard.reachedNs >= HOUR && atMs - this.heard.atMs >= LEAST_PATIENCE_MS;
    if (schedule.untilNs !== undefined || !isLongSilent) return undefined;
    const why = `virtual time has reached ${roughDuration(reachedNs)} and timers keep the run going; --until sets a limit`;
    return [why, ...indented(describeNodes(state))].join('\n');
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

  private review(): void {
    if (!this.run) return;
    const { startMs, slowestMs } = this.attempt;
    const nowMs = performance.now();
    const patienceMs = Math.max(LEAST_PATIENCE_MS, TIMES_THE_SLOWEST * slowestMs);
    const waitedMs = nowMs - (slowestMs > 0 ? startMs : this.heard.atMs);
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
