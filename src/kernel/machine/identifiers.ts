import { drawBits64, fate } from '../../timeline/fate.ts';
import type { Viewer } from './tree.ts';

/** 32 hex digits for a node. They ignore the seed, because a reseed must not change them in mid-run. */
export function identifier({ process }: Viewer, purpose: string): string {
  const draw = fate(0n, `${purpose}:${process.node.spec.name}`);
  return ((drawBits64(draw) << 64n) | drawBits64(draw)).toString(16).padStart(32, '0');
}

export function asUuid(digits: string): string {
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}
