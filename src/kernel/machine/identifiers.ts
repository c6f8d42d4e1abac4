import { drawBits64, type Fate, fate } from '../../timeline/fate.ts';
import { drawForProcess } from '../process/create.ts';
import type { Viewer } from './tree.ts';

function drawDigits(draw: Fate): string {
  return ((drawBits64(draw) << 64n) | drawBits64(draw)).toString(16).padStart(32, '0');
}

/** 32 hex digits for a node. They ignore the seed, because a reseed must not change them in mid-run. */
export function identifier({ process }: Viewer, purpose: string): string {
  return drawDigits(fate(0n, `${purpose}:${process.node.spec.name}`));
}

/** Other digits for each call, since no two calls have the same time. */
export function freshIdentifier({ world, process }: Viewer): string {
  return drawDigits(drawForProcess(world, process, `uuid:${world.timeline.nowNs}`));
}

export function asUuid(digits: string): string {
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}
