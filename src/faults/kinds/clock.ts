// Faults of the wall clock. The monotonic clock is never touched.
import { setDrift } from '../../clock/clock.ts';
import { announceClock } from '../../kernel/node.ts';
import { roughDuration } from '../../scenario/duration.ts';
import { drawMagnitude } from '../../timeline/fate.ts';
import { type ChaosDraw, toNs } from '../aim.ts';
import type { Effects, Stage } from '../stage.ts';
import { drawRestart, drawVictim } from './process.ts';
import { step } from './step.ts';

const LONGEST_STEP_NS = 6 * 3600e9;

function addDrift({ kernel }: Stage, index: number, partsPerMillion: number): true {
  const node = kernel.world.nodes[index]!;
  setDrift(node.clock, kernel.world.timeline.nowNs, Number(node.clock.driftPartsPerMillion) + partsPerMillion);
  announceClock(kernel, node);
  return true;
}

export const clockEffects: Effects<'clock_step' | 'clock_drift'> = {
  clock_step: {
    fire(stage, { node, byNs }) {
      step(stage, stage.kernel.world.nodes[node]!, byNs);
      return true;
    },
    heal: (stage, { node, byNs }) => step(stage, stage.kernel.world.nodes[node]!, -byNs),
    describe: ({ node, byNs }, names) =>
      `${names[node]}'s wall clock steps ${byNs < 0n ? 'back' : 'forward'} by ${roughDuration(byNs < 0n ? -byNs : byNs)}`,
  },
  clock_drift: {
    fire: (stage, { node, partsPerMillion }) => addDrift(stage, node, partsPerMillion),
    heal: (stage, { node, partsPerMillion }) => addDrift(stage, node, -partsPerMillion),
    describe: ({ node, partsPerMillion }, names) => `${names[node]}'s wall clock drifts by ${partsPerMillion} ppm`,
  },
};

export const clockChaos = {
  clock: {
    mostPerMinute: 8,
    draw(aim) {
      const { draw } = aim;
      const [style, sign] = [draw(), draw() < 0.5 ? -1 : 1];
      const byNs = toNs(sign * drawMagnitude(draw, draw() < 0.5 ? 1e5 : 1e9, LONGEST_STEP_NS));
      if (style < 0.1) return drawRestart(aim, byNs);
      const { node, ...timing } = drawVictim(aim, ['clock']);
      const partsPerMillion = sign * Math.round(drawMagnitude(draw, 10, 10_000));
      return {
        ...timing,
        action: style < 0.25 ? { type: 'clock_drift', node, partsPerMillion } : { type: 'clock_step', node, byNs },
      };
    },
  },
} satisfies Record<string, ChaosDraw>;
