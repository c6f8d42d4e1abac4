// Faults of a node's clocks. A step moves the wall clock only, and drift slews both.
import { rounderAndSmaller } from '../../base/numbers.ts';
import { addDrift } from '../../clock/clock.ts';
import { changeClock } from '../../kernel/timers/change-clock.ts';
import { roughDuration } from '../../spec/duration.ts';
import { requiredKey } from '../../spec/keys.ts';
import { offset, scalar } from '../../spec/notations.ts';
import type { EventSpec } from '../../spec/scenario.ts';
import { TARGET } from '../../spec/targets.ts';
import { drawMagnitude } from '../../timeline/fate.ts';
import { HOUR, MILLISECOND } from '../../timeline/time.ts';
import type { GuestNode } from '../../world.ts';
import { type Aim, atMostNs, type DrawnFault, NS_PER_SECOND, toNs } from '../aim.ts';
import type { Fault } from '../fault.ts';
import { drawVictim, stepWallClock } from '../on-nodes.ts';
import { nodeAt, type Stage } from '../stage.ts';
import { drawRestart } from './stop.ts';

const SHORTEST_STEP_NS = NS_PER_SECOND / 10_000;
const LONGEST_STEP_NS = Number(6n * HOUR);
const DRAWN_DRIFT_PPM = { least: 10, most: 10_000 };
/** Of drawn faults. The rest are steps. */
const RESTART_SHARE = 0.1;
const DRIFT_SHARE = 0.15;

function drawClockFault(aim: Aim): DrawnFault {
  const { draw } = aim;
  const style = draw();
  const sign = draw() < 0.5 ? -1 : 1;
  const byNs = toNs(sign * drawMagnitude(draw, draw() < 0.5 ? SHORTEST_STEP_NS : NS_PER_SECOND, LONGEST_STEP_NS));
  if (style < RESTART_SHARE) return drawRestart(aim, byNs);
  const { node, ...timing } = drawVictim(aim, ['clock']);
  const partsPerMillion = sign * Math.round(drawMagnitude(draw, DRAWN_DRIFT_PPM.least, DRAWN_DRIFT_PPM.most));
  const drifts = style < RESTART_SHARE + DRIFT_SHARE;
  return {
    ...timing,
    action: drifts ? { type: 'clock_drift', node, partsPerMillion } : { type: 'clock_step', node, byNs },
  };
}

const limitStep = (event: EventSpec, most: number) => atMostNs(atMostNs(event, 'byNs', most), 'restartSkewNs', most);

export const clockStep: Fault<{ node: number; byNs: bigint }> = {
  summary: 'Step a wall clock',
  keys: { node: TARGET, byNs: requiredKey('by', offset('The step, which may be negative')) },
  chaos: { clock: { mostPerMinute: 8, worth: 0, size: { unit: 'time', limit: limitStep }, draw: drawClockFault } },
  fire(stage, { node, byNs }) {
    stepWallClock(stage, nodeAt(stage, node), byNs);
    return true;
  },
  heal: (stage, { node, byNs }) => stepWallClock(stage, nodeAt(stage, node), -byNs),
  describe: ({ node, byNs }, names) =>
    `${names[node]}'s wall clock steps ${byNs < 0n ? 'back' : 'forward'} by ${roughDuration(byNs < 0n ? -byNs : byNs)}`,
  simpler(action) {
    const sign = action.byNs < 0n ? -1n : 1n;
    return rounderAndSmaller(sign * action.byNs, MILLISECOND).map((byNs) => ({ ...action, byNs: sign * byNs }));
  },
};

function slew({ kernel }: Stage, node: GuestNode, partsPerMillion: number): void {
  changeClock(kernel, node, (clock, nowNs) => addDrift(clock, nowNs, partsPerMillion));
}

const DRIFT = scalar({ type: 'number', exclusiveMinimum: -1e6, maximum: 1e6, description: 'Negative is slow' }, Number);

export const clockDrift: Fault<{ node: number; partsPerMillion: number }> = {
  summary: 'Make a clock run fast or slow',
  keys: { node: TARGET, partsPerMillion: requiredKey('parts_per_million', DRIFT) },
  fire(stage, { node, partsPerMillion }) {
    slew(stage, nodeAt(stage, node), partsPerMillion);
    return true;
  },
  heal: (stage, { node, partsPerMillion }) => slew(stage, nodeAt(stage, node), -partsPerMillion),
  lasting: true,
  describe: ({ node, partsPerMillion }, names) => `${names[node]}'s clocks drift by ${partsPerMillion} ppm`,
};
