// Faults that stop or freeze a node.
import { setPaused } from '../../kernel/node.ts';
import { SI_USER, SIGTERM } from '../../kernel/signals/numbers.ts';
import { sendSignal } from '../../kernel/signals/send.ts';
import type { GuestNode } from '../../kernel/world.ts';
import { roughDuration } from '../../scenario/duration.ts';
import { CALL_FAMILIES, type CallFamily } from '../../scenario/scenario.ts';
import { drawMagnitude, drawOne } from '../../timeline/fate.ts';
import { after } from '../../timeline/time.ts';
import { schedule } from '../../timeline/timeline.ts';
import { type Aim, type ChaosDraw, drawDuration, type DrawnFault, drawSpot, sitesFor, toNs } from '../aim.ts';
import { DISK_CHANGES } from '../profile.ts';
import type { Effects, Firing, Stage } from '../stage.ts';
import { step } from './step.ts';

const nodeAt = (stage: Stage, index: number) => stage.kernel.world.nodes[index]!;
const stillHit = (firing: Firing) =>
  firing.hit.filter(({ node, boots }) => node.boots === boots).map(({ node }) => node);

function hit(firing: Firing, node: GuestNode): true {
  firing.hit.push({ node, boots: node.boots });
  return true;
}

export function endGrace(stage: Stage, firing: Firing): void {
  for (const node of stillHit(firing)) stage.stop(node, 'kill');
}

function restart(stage: Stage, { restartSkewNs = 0n }: { restartSkewNs?: bigint }, firing: Firing): void {
  endGrace(stage, firing);
  for (const node of stillHit(firing)) {
    step(stage, node, restartSkewNs);
    stage.start(node, false);
  }
}

const withOffset = (skewNs?: bigint) => (skewNs ? ` with its clock moved by ${roughDuration(skewNs)}` : '');

export const processEffects: Effects<'crash' | 'stop' | 'start' | 'pause'> = {
  crash: {
    fire(stage, { nodes, mode }, firing) {
      for (const node of nodes.map((index) => nodeAt(stage, index))) if (stage.stop(node, mode)) hit(firing, node);
      return firing.hit.length > 0;
    },
    heal: restart,
    describe({ nodes, mode, restartSkewNs }, names) {
      const [one, several] = mode === 'power' ? ['loses power', 'lose power'] : ['is killed', 'are killed'];
      return `${nodes.map((node) => names[node]).join(' and ')} ${nodes.length > 1 ? several : one}${withOffset(restartSkewNs)}`;
    },
  },
  stop: {
    fire(stage, action, firing) {
      const [{ timeline }, node] = [stage.kernel.world, nodeAt(stage, action.node)];
      if (!stage.stop(node, 'graceful')) return false;
      schedule(timeline, after(timeline.nowNs, action.graceNs), { owner: 'fault', step: 'endGrace', firing });
      sendSignal(stage.kernel, node.main!, { signal: SIGTERM, code: SI_USER, pid: 1 });
      return hit(firing, node);
    },
    heal: restart,
    describe: ({ node, graceNs, restartSkewNs }, names) =>
      `${names[node]} gets SIGTERM and ${roughDuration(graceNs)} to exit${withOffset(restartSkewNs)}`,
  },
  start: {
    fire(stage, action) {
      const node = nodeAt(stage, action.node);
      if (node.main) return false;
      step(stage, node, action.skewNs ?? 0n);
      stage.start(node, true);
      return true;
    },
    benign: true,
    describe: ({ node, skewNs }, names) => `${names[node]} starts${withOffset(skewNs)}`,
  },
  pause: {
    fire(stage, action, firing) {
      const node = nodeAt(stage, action.node);
      if (!node.main) return false;
      setPaused(stage.kernel, node, true);
      return hit(firing, node);
    },
    heal(stage, _, firing) {
      const holding = stage.faults.firings.filter(
        ({ event, healedNs }) => event.action.type === 'pause' && healedNs === undefined,
      );
      const stillHeld = holding.flatMap(stillHit);
      for (const node of stillHit(firing)) if (!stillHeld.includes(node)) setPaused(stage.kernel, node, false);
    },
    describe: ({ node }, names) => `${names[node]} freezes`,
  },
};

/** Picks a node, and mostly one of its own calls: half of the time a favoured one, if it makes any. */
export function drawVictim(aim: Aim, favoured: CallFamily[] = []) {
  const node = drawOne(aim.draw, aim.nodes);
  const choices = [aim.draw() < 0.5 ? sitesFor(aim, favoured, node) : [], sitesFor(aim, CALL_FAMILIES, node)];
  const spot = drawSpot(aim, choices.find((sites) => sites.length > 0) ?? []);
  return { node, spot, forNs: drawDuration(aim, spot) };
}

export function drawRestart(aim: Aim, restartSkewNs?: bigint): DrawnFault {
  const { node, spot, forNs } = drawVictim(aim);
  const graceNs = drawMagnitude(aim.draw, 1e8, 1e10);
  const offset = restartSkewNs ? { restartSkewNs } : {};
  return { spot, action: { type: 'stop', node, graceNs: toNs(graceNs), ...offset }, forNs: graceNs + forNs };
}

function drawCrash(aim: Aim, mode: 'power' | 'kill'): DrawnFault {
  const { node, ...timing } = drawVictim(aim, DISK_CHANGES);
  const share = mode === 'power' && aim.draw() < 0.3 ? aim.draw() : 0;
  const nodes = aim.nodes.filter((other) => other === node || aim.draw() < share);
  return { ...timing, action: { type: 'crash', nodes, mode } };
}

export const processChaos = {
  restart: { mostPerMinute: 4, draw: (aim) => drawRestart(aim) },
  kill: { mostPerMinute: 4, draw: (aim) => drawCrash(aim, 'kill') },
  'power-loss': { mostPerMinute: 4, draw: (aim) => drawCrash(aim, 'power') },
  pause: {
    mostPerMinute: 30,
    draw(aim) {
      const { node, ...timing } = drawVictim(aim, ['clock']);
      return { ...timing, action: { type: 'pause', node } };
    },
  },
} satisfies Record<string, ChaosDraw>;
