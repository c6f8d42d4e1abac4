import { roughDuration } from '../spec/duration.ts';
import { HOUR } from '../timeline/time.ts';
import { describeNodes } from './ending.ts';
import type { Run } from './run.ts';
import type { Extension } from './setup.ts';

const PATIENCE_MS = 5000;

/** A sealed run with no limit can tick for ever on a forgotten timer. That must not look like a hang. */
export function endlessRunNotice(): Extension {
  let run: Run;
  let quietSinceMs = performance.now();
  let quietSinceNs = 0n;
  let said = false;
  return {
    attach: (attached) => (run = attached),
    output() {
      quietSinceMs = performance.now();
      quietSinceNs = run.state.world.timeline.nowNs;
    },
    breathe() {
      const { nowNs } = run.state.world.timeline;
      if (said || nowNs - quietSinceNs < HOUR || performance.now() - quietSinceMs < PATIENCE_MS) return;
      said = true;
      const state = `virtual time has reached ${roughDuration(nowNs)} and timers keep the run going; --until sets a limit`;
      run.notice([state, ...describeNodes(run.state)].join('\n  '));
    },
  };
}
