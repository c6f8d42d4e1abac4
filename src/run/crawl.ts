import { nameOnNode } from '../kernel/waiting.ts';
import { roughDuration } from '../spec/duration.ts';
import { MILLISECOND } from '../timeline/time.ts';
import type { Run } from './run.ts';
import type { Extension } from './setup.ts';

const PATIENCE_MS = 10_000;
const LEAST_PROGRESS_NS = 100n * MILLISECOND;

/** A loop that polls, with a call now and then, is never parked and may need hours to reach the timer that it awaits. */
export function crawlNotice(): Extension {
  let run: Run;
  let sinceMs = performance.now();
  let sinceNs = 0n;
  let said = false;
  function startAfresh(): void {
    sinceMs = performance.now();
    sinceNs = run.state.world.timeline.nowNs;
  }
  return {
    attach: (attached) => (run = attached),
    output: startAfresh,
    breathe() {
      const { timeline, scheduler } = run.state.world;
      const progressNs = timeline.nowNs - sinceNs;
      if (progressNs > LEAST_PROGRESS_NS || !scheduler.running) return startAfresh();
      if (said || performance.now() - sinceMs < PATIENCE_MS) return;
      said = true;
      const who = nameOnNode(scheduler.running.owner);
      run.notice(
        `${who} is busy: virtual time has moved only ${roughDuration(progressNs)} in ` +
          `${PATIENCE_MS / 1000}s. Computing takes none, so a loop that polls for a timer's effect needs a sleep in it`,
      );
    },
  };
}
