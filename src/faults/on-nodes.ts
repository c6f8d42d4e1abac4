// What the faults that stop, freeze or start a node share.
import { stepClock } from '../clock/clock.ts';
import { changeClock } from '../kernel/timers/change-clock.ts';
import { roughDuration } from '../spec/duration.ts';
import { optionalKey } from '../spec/keys.ts';
import { offset } from '../spec/notations.ts';
import { CALL_FAMILIES, type CallFamily } from '../spec/scenario.ts';
import { drawOne } from '../timeline/fate.ts';
import type { GuestNode } from '../world.ts';
import { type Aim, drawDuration, drawSpot, sitesFor } from './aim.ts';
import type { Firing, Stage } from './stage.ts';

export const RESTART_SKEW = optionalKey('restart_skew', offset('The wall-clock offset after the restart'));

export function noteHit(firing: Firing, node: GuestNode): void {
  firing.hit.push({ node, boots: node.boots });
}

/** The nodes that it hit, less those that have started again since. */
export function stillHit({ hit }: Firing): GuestNode[] {
  return hit.filter(({ node, boots }) => node.boots === boots).map(({ node }) => node);
}

export function killStillHit(stage: Stage, firing: Firing): void {
  for (const node of stillHit(firing)) stage.stopNode(node, 'kill');
}

export function stepWallClock({ kernel }: Stage, node: GuestNode, byNs: bigint): void {
  if (byNs !== 0n) changeClock(kernel, node, (clock, nowNs) => stepClock(clock, nowNs, byNs));
}

export function restartStillHit(
  stage: Stage,
  { restartSkewNs = 0n }: { restartSkewNs?: bigint },
  firing: Firing,
): void {
  killStillHit(stage, firing);
  for (const node of stillHit(firing)) {
    stepWallClock(stage, node, restartSkewNs);
    stage.startNode(node, false);
  }
}

export const withOffset = (skewNs?: bigint) => (skewNs ? ` with its clock moved by ${roughDuration(skewNs)}` : '');

/** Picks a node, and mostly one of its own calls: half of the time a favoured one, if it makes any. */
export function drawVictim(aim: Aim, favoured: CallFamily[] = []) {
  const node = drawOne(aim.draw, aim.nodes);
  const choices = [aim.draw() < 0.5 ? sitesFor(aim, favoured, node) : [], sitesFor(aim, CALL_FAMILIES, node)];
  const spot = drawSpot(aim, choices.find((sites) => sites.length > 0) ?? []);
  return { node, spot, forNs: drawDuration(aim, spot) };
}
