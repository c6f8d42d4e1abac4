// With a core of its own the broker keeps its caches warm and a crossing needs no context switch. That takes spinning,
// which is ruinous on a busy machine, so the core is kept only while crossings are frequent and nobody else wants it.
import { addon } from '../host/addon.ts';
import type { Run } from './run.ts';
import type { Extension } from './setup.ts';

const WINDOW_MS = 30;
const LEAST_CROSSINGS_PER_MS = 2;
/** Two cores are about twice as fast as one, so losing half of the time breaks even. */
const MOST_LOST_SHARE = 0.55;
const FIRST_PAUSE_MS = 60;
const LONGEST_PAUSE_MS = 4000;

export class SpareCore implements Extension {
  private run!: Run;
  private held = false;
  private window = { startMs: performance.now(), crossings: 0, lostMs: 0 };
  private pauseMs = FIRST_PAUSE_MS;
  private retryMs = 0;

  attach(run: Run): void {
    this.run = run;
  }

  breathe(): void {
    const nowMs = performance.now();
    const elapsedMs = nowMs - this.window.startMs;
    if (elapsedMs < WINDOW_MS) return;
    const { crossings } = this.run;
    if (this.held && addon().lostMs() - this.window.lostMs > elapsedMs * MOST_LOST_SHARE) {
      this.retryMs = nowMs + this.pauseMs;
      this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS);
    } else if (this.held) this.pauseMs = Math.max(this.pauseMs / 2, FIRST_PAUSE_MS);
    this.hold(crossings - this.window.crossings > elapsedMs * LEAST_CROSSINGS_PER_MS && nowMs >= this.retryMs);
    this.window = { startMs: nowMs, crossings, lostMs: addon().lostMs() };
  }

  private hold(wanted: boolean): void {
    if (wanted !== this.held) this.held = addon().useSpareCore(wanted);
  }

  dispose(): void {
    this.hold(false);
  }
}
